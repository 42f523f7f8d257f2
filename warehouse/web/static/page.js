// What every page does: sortable tables, parts that load later, and boxes that scroll.

import { explainShots } from "./shot_map.js";

// The order is kept with the page in the history, so that Back restores it.
function makeSortable(table, tableIndex) {
  const heads = [...table.tHead.rows[0].cells];
  function sort(column, up) {
    heads.forEach((other) => other.removeAttribute("aria-sort"));
    heads[column].setAttribute("aria-sort", up ? "ascending" : "descending");
    const key = (row) => row.cells[column].dataset.key ?? row.cells[column].textContent.trim();
    const value = (row) => Number(key(row).replace("−", "-")) || 0;
    const order = heads[column].matches(".text")
      ? (a, b) => key(a).localeCompare(key(b))
      : (a, b) => value(a) - value(b);
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => (up ? order(a, b) : order(b, a))));
    history.replaceState({ ...history.state, [tableIndex]: [column, up] }, "");
  }
  // A table of leaders holds only the best by each figure, so it is sorted by figures, best first.
  const isLeaders = table.matches(".leaders");
  heads.forEach((head, column) => {
    if (isLeaders && head.matches(".text")) return;
    const button = document.createElement("button");
    button.textContent = head.textContent.trim();
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      const currentOrder = head.getAttribute("aria-sort");
      const isUp = currentOrder ? currentOrder === "descending" : "up" in head.dataset;
      sort(column, isUp && !isLeaders);
    });
  });
  if (history.state?.[tableIndex]) sort(...history.state[tableIndex]);
}

// A part of the page that takes a while to work out is fetched once it is nearly in view.
function loadWhenSeen(part) {
  const watcher = new IntersectionObserver(async ([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    watcher.disconnect();
    const reply = await fetch(part.dataset.load).catch(() => null);
    if (reply?.ok) part.innerHTML = await reply.text();
    else part.textContent = "This could not be loaded. Reload the page to try again.";
  }, { rootMargin: "200px" });
  watcher.observe(part);
}

// Many browsers hide a scrollbar until it is used.
function sayThatItScrolls(box) {
  const hint = Object.assign(document.createElement("p"), { className: "quiet more", hidden: true });
  box.after(hint);
  new ResizeObserver(() => {
    const isWider = box.scrollWidth > box.clientWidth + 1;
    hint.hidden = !isWider && box.scrollHeight <= box.clientHeight + 1;
    hint.textContent = isWider ? "Scroll sideways for more →" : "Scroll down the list for more ↓";
  }).observe(box);
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll(".shot-map").forEach(explainShots);
document.querySelectorAll("[data-load]").forEach(loadWhenSeen);
document.querySelectorAll(".scroll").forEach(sayThatItScrolls);
// The address's fragment is left alone, since the calculator keeps its shots there.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main").focus();
});
// After Back, a page that the browser kept would show the later choices beside the earlier figures.
// A page that is newly loaded is left alone, since the user may have begun to type in it.
addEventListener("pageshow", (event) => {
  if (event.persisted) document.querySelectorAll(".filters").forEach((form) => form.reset());
});
