// Show the value of the point nearest to the pointer. The arrow keys move between points and lines.
const reading = document.getElementById("reading");

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  const paths = [...svg.querySelectorAll(".line")];
  const entries = [...figure.querySelectorAll("li")];
  const ring = document.createElementNS(svg.namespaceURI, "circle");
  ring.setAttribute("r", 8);
  let lines;
  let shown = [0, -1];

  const load = () =>
    (lines ??= paths.map((path) => {
      const [x, values] = JSON.parse(path.dataset.readings);
      const places = [...path.getAttribute("d").matchAll(/(\d+) (\d+)/g)].map(([, left, top]) => [+left, +top]);
      return { x, values, places };
    }));

  function emphasise(line) {
    figure.classList.toggle("picked", line >= 0);
    for (const [at, path] of paths.entries()) path.classList.toggle("on", at === line);
  }

  function show(line, point) {
    const { x, values, places } = load()[line];
    point = Math.max(0, Math.min(point, places.length - 1));
    shown = [line, point];
    if (!places.length) return;
    const [left, top] = places[point];
    emphasise(line);
    ring.setAttribute("cx", left);
    ring.setAttribute("cy", top);
    svg.append(ring);
    reading.textContent = `${entries[line].textContent}\n${figure.dataset.x} ${x[point].toLocaleString("en")}: ${values[point]}`;
    reading.hidden = false;
    const place = new DOMPoint(left, top).matrixTransform(svg.getScreenCTM());
    reading.style.left = `${Math.max(4, Math.min(place.x + 12, innerWidth - reading.offsetWidth - 20))}px`;
    reading.style.top = `${Math.min(place.y + 12, innerHeight - reading.offsetHeight - 4)}px`;
  }

  function hide() {
    emphasise(-1);
    ring.remove();
    reading.hidden = true;
  }

  svg.onpointermove = ({ clientX, clientY, target }) => {
    if (target.matches(".mark")) return hide();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    let best = [Infinity, 0, 0];
    load().forEach(({ places }, line) => {
      places.forEach(([left, top], point) => {
        const distance = Math.hypot(left - x, top - y);
        if (distance < best[0]) best = [distance, line, point];
      });
    });
    show(best[1], best[2]);
  };
  svg.onpointerleave = figure.onblur = hide;
  figure.onkeydown = (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!move) return;
    event.preventDefault();
    show((shown[0] + move[0] + paths.length) % paths.length, shown[1] + move[1]);
  };
  for (const [line, entry] of entries.entries()) {
    entry.onpointerenter = () => emphasise(line);
    entry.onpointerleave = hide;
  }
}
