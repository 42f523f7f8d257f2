// What the server has told the calculator about the data and the pitch.

export const choices = JSON.parse(document.querySelector("#choices").textContent);
export const words = new Map(Object.entries(choices.words));
