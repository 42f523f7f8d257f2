// The details of a shot on a map. The tooltip follows the pointer, and ignores its events, until
// a click or the keyboard pins it. Only then does it have a link. Escape closes it.

const FINGER_PX = 20;

export function explainShots(map) {
  const shots = [...map.querySelectorAll(".shot")];
  const tip = map.querySelector(".tip");
  const [text, link] = tip.children;
  let shown = null;
  const isPinned = () => tip.matches(".pinned");

  function show(shot, pinned = false) {
    shown?.classList.remove("shown");
    shown = shot;
    tip.hidden = !shot;
    tip.classList.toggle("pinned", Boolean(shot) && pinned);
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
  function pin(shot) {
    map.querySelector(".shot[tabindex]").removeAttribute("tabindex");
    shot.tabIndex = 0;
    shot.focus();
    show(shot, true);
  }

  // Dots overlap, and a finger is wider than a dot.
  function nearest({ clientX, clientY, target }) {
    const reach = shots.includes(target) ? Infinity : FINGER_PX;
    const under = document.elementsFromPoint(clientX, clientY).filter((each) => shots.includes(each));
    const gap = (shot) => {
      const { x, y, width } = shot.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
    };
    const gaps = (under.length ? under : shots).map((shot) => [gap(shot), shot]);
    const [least, shot] = gaps.reduce((best, each) => (each[0] < best[0] ? each : best));
    return least < reach ? shot : null;
  }

  shots[0].tabIndex = 0;
  map.addEventListener("pointermove", (event) => {
    if (!isPinned() && event.pointerType === "mouse") show(event.target.matches(".shot") ? nearest(event) : null);
  });
  map.addEventListener("pointerleave", () => {
    if (!isPinned()) show(null);
  });
  map.addEventListener("focusin", ({ target }) => target.matches(".shot") && show(target, true));
  map.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !map.contains(relatedTarget)) show(null);
  });
  document.addEventListener("click", (event) => {
    if (tip.contains(event.target)) return;
    const shot = map.contains(event.target) && nearest(event);
    if (shot) pin(shot);
    else show(null);
  });
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step && !event.altKey) {
      event.preventDefault();
      pin(shots.at((shots.indexOf(event.target) + step) % shots.length));
    }
    if (event.key === "Enter" && shown) link.click();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && show(null));
}
