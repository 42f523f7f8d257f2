// Sortable tables, the details of a shot on a map, and what every page does.

// The order is kept with the page in the history, so that Back restores it.
function makeSortable(table, number) {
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
    history.replaceState({ ...history.state, [number]: [column, up] }, "");
  }
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.textContent = head.textContent.trim();
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      const now = head.getAttribute("aria-sort");
      sort(column, now ? now === "descending" : "up" in head.dataset);
    });
  });
  if (history.state?.[number]) sort(...history.state[number]);
}

function explainShots(map) {
  const shots = [...map.querySelectorAll(".shot")];
  const tip = map.querySelector(".tip");
  const [text, link] = tip.children;
  let shown = null;

  function show(shot) {
    shown?.classList.remove("shown");
    shown = shot;
    tip.hidden = !shot;
    if (!shot) return;
    shot.classList.add("shown");
    text.textContent = shot.getAttribute("aria-label");
    link.href = shot.dataset.link;
    link.textContent = shot.dataset.link.startsWith("/matches") ? "Go to the match" : "Go to the player";
    const frame = map.getBoundingClientRect();
    const dot = shot.getBoundingClientRect();
    const left = dot.left + dot.width / 2 - frame.left - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(0, Math.min(left, frame.width - tip.offsetWidth))}px`;
    tip.style.top = `${dot.bottom - frame.top}px`;
  }

  // The map is one tab stop, however many shots it has.
  function focus(shot) {
    map.querySelector(".shot[tabindex]").removeAttribute("tabindex");
    shot.tabIndex = 0;
    shot.focus();
  }

  // A shot that was clicked stays, so that the pointer can cross others to reach its link.
  const isPinned = () => shown && shown === document.activeElement;
  shots[0].tabIndex = 0;
  // Another shot takes over only if the pointer rests on it, and not on its way to the link.
  let resting;
  map.addEventListener("pointerover", ({ target }) => {
    clearTimeout(resting);
    if (target.matches(".shot") && !isPinned()) resting = setTimeout(show, shown ? 300 : 0, target);
  });
  map.addEventListener("pointerleave", ({ pointerType }) => {
    clearTimeout(resting);
    if (pointerType === "mouse" && !isPinned()) show(null);
  });
  map.addEventListener("focusin", ({ target }) => target.matches(".shot") && show(target));
  map.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !map.contains(relatedTarget)) show(null);
  });
  // A finger is wider than a dot.
  function nearest({ clientX, clientY }) {
    const gaps = shots.map((shot) => {
      const { x, y, width } = shot.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
    });
    const least = Math.min(...gaps);
    return least < 20 ? shots[gaps.indexOf(least)] : null;
  }
  document.addEventListener("click", (event) => {
    if (tip.contains(event.target)) return;
    const shot = shots.includes(event.target) ? event.target : nearest(event);
    if (shot) focus(shot);
    show(shot);
  });
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      focus(shots.at((shots.indexOf(event.target) + step) % shots.length));
    }
    if (event.key === "Enter" && shown) link.click();
    if (event.key === "Escape") show(null);
  });
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll(".shot-map").forEach(explainShots);
// The address's fragment is left alone, since the calculator keeps its shots there.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main").focus();
});
// After Back, the browser would show the later choices beside the earlier figures.
addEventListener("pageshow", () => document.querySelectorAll(".filters").forEach((form) => form.reset()));
