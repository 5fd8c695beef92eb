// Zooms and moves the timeline, whose unit is a microsecond.
"use strict";
const drawing = document.getElementById("timeline");
const axis = document.getElementById("axis");
const { width: whole, height } = drawing.viewBox.baseVal;
let start = 0;
let width = whole;

function show(newStart, newWidth) {
  width = newWidth;
  start = Math.min(Math.max(newStart, 0), whole - width);
  drawing.setAttribute("viewBox", `${start} 0 ${width} ${height}`);
  const power = 10 ** Math.floor(Math.log10(width / 8));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= width / 8);
  const [scale, unit] = step >= 1e6 ? [1e6, "s"] : start + width >= 1e3 ? [1e3, "ms"] : [1, "\u00b5s"];
  axis.replaceChildren();
  for (let tick = Math.ceil(start / step); tick * step < start + 0.95 * width; ++tick) {
    const label = axis.appendChild(document.createElement("span"));
    label.style.left = `${(100 * (tick * step - start)) / width}%`;
    label.textContent = `${Number(((tick * step) / scale).toFixed(4))} ${unit}`;
  }
}

drawing.addEventListener("wheel", (event) => {
  event.preventDefault();
  const box = drawing.getBoundingClientRect();
  const place = (event.clientX - box.left) / box.width;
  const zoomed = Math.min(Math.max(width * (event.deltaY > 0 ? 1.4 : 1 / 1.4), whole / 1e5), whole);
  show(start + place * (width - zoomed), zoomed);
});
drawing.addEventListener("pointermove", (event) => {
  if (event.buttons === 1) show(start - (event.movementX * width) / drawing.getBoundingClientRect().width, width);
});
drawing.addEventListener("dblclick", () => show(0, whole));
show(0, whole);
