// Sortable tables, and the details of a shot on a map.

function makeSortable(table) {
  const heads = [...table.tHead.rows[0].cells];
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.textContent = head.textContent.trim();
    head.replaceChildren(button);
    button.addEventListener("click", () => {
      const now = head.getAttribute("aria-sort");
      const up = now ? now === "descending" : "up" in head.dataset;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", up ? "ascending" : "descending");
      const key = (row) => row.cells[column].dataset.key ?? row.cells[column].textContent.trim();
      const number = (row) => Number(key(row).replace("−", "-"));
      const order = head.matches(".text")
        ? (a, b) => key(a).localeCompare(key(b))
        : (a, b) => (number(a) || 0) - (number(b) || 0);
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((a, b) => (up ? order(a, b) : order(b, a))));
    });
  });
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
    tip.style.top = `${dot.bottom - frame.top + 6}px`;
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
  map.addEventListener("pointerover", ({ target }) => {
    if (target.matches(".shot") && !isPinned()) show(target);
  });
  map.addEventListener("pointerleave", ({ pointerType }) => {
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
    if (event.target === link) return;
    const shot = event.target.matches(".shot") ? event.target : nearest(event);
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
