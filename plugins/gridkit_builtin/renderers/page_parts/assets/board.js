// The grid on screen: its size, zoom and rulers, the cell pointed at, and the replayed agent.

const LARGEST_CELL = 128;
const FRESH_STEPS = 25;
const KEY_MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Add to the recorded grid what drawing asks of it. */
function prepareGrid(grid) {
  for (const tile of grid.tiles) tile.count = 0;
  for (const index of grid.tileIndex) grid.tiles[index].count++;
  const floors = grid.tiles.filter((tile) => tile.role === "floor");
  const ground =
    floors.find((tile) => tile.symbol === ".") ?? floors.sort((a, b) => b.count - a.count)[0];
  for (const tile of grid.tiles) {
    tile.rgb = rgb(tile.color);
    // A grey wall is as dark as the low end of the ramp, and would vanish beside it.
    const isGreyWall = tile.role === "wall" && !isLight(tile.rgb);
    tile.amidValues = isGreyWall ? tile.rgb.map((part) => part >> 2) : tile.rgb;
    tile.blank = tile === ground || tile.symbol === "#" || tile.role === "absent";
    tile.ringed = ["start", "goal"].includes(tile.role) && tile.count <= 10;
  }
  return Object.assign(grid, actionShapes(grid.actions), {
    noun: grid.isMap ? "cell" : "state",
    tile: (cell) => grid.tiles[grid.tileIndex[cell]],
    middle: (cell) => [(cell % grid.columns) + 0.5, Math.floor(cell / grid.columns) + 0.5],
  });
}

class Board {
  zoom = 1;
  scroller = find("#scroller");

  /** `onPoint` is told each cell that the user points at, taps or moves to. */
  constructor(grid, shown, onPoint) {
    Object.assign(this, { grid, shown, onPoint });
    const { scroller } = this;
    scroller.onscroll = () => this.draw();
    // Pointing shows a cell in passing. A click or an arrow key pins one, to watch it change.
    this.pinned = shown.cell;
    scroller.onclick = (event) => {
      this.pointAt(event);
      this.pinned = shown.cell;
    };
    scroller.onpointerleave = () => this.show(this.pinned);
    scroller.onpointermove = (event) => {
      if (event.pointerType === "touch") return;
      if (event.buttons) scroller.scrollBy(-event.movementX, -event.movementY);
      this.pointAt(event);
    };
    find("#zoom-in").onclick = () => this.zoomBy(2);
    find("#zoom-out").onclick = () => this.zoomBy(1 / 2);
    find("#wind-ruler").hidden = !grid.wind.some(Boolean);
    addEventListener("resize", () => this.fit());
  }

  /** Size the cells so that, unzoomed, the whole grid is in view. */
  fit() {
    const { rows, columns } = this.grid,
      { scroller } = this;
    const gutter = 7 * this.rowName(rows - 1).length + 8;
    const across = Math.max(find("#board").clientWidth - gutter, 50);
    // A phone's height changes as its bars slide away, so the width alone decides there.
    const down = innerWidth < 600 ? 1.15 * across : clamp(innerHeight - 350, 380, 760);
    const fitting = Math.min(across / columns, down / rows, LARGEST_CELL);
    const size = Math.min(fitting * this.zoom, LARGEST_CELL);
    this.size = size > 8 ? Math.floor(size) : size;
    const full = [columns, rows].map((count) => count * this.size);
    [this.width, this.height] = [Math.min(full[0], across), Math.min(full[1], down)];
    // A long corridor would be a hairline, so it is stretched across.
    const stretch = full.map((side) => (this.size < SMALLEST.arrows ? Math.max(1, 24 / side) : 1));
    this.stretched = stretch.some((factor) => factor > 1);
    const resize = (node, width, height) =>
      Object.assign(node.style, {
        width: `${width * stretch[0]}px`,
        height: `${height * stretch[1]}px`,
      });
    find("#row-ruler").style.width = `${gutter}px`;
    resize(find("#extent"), ...full);
    for (const node of [scroller, find("#window")]) resize(node, this.width, this.height);
    const legible = this.shown.moment.q ? this.grid.numbersFrom : SMALLEST.numbers;
    find("#zoom").hidden = this.zoom === 1 && Math.floor(fitting) >= legible;
    find("#zoom-out").disabled = this.zoom === 1;
    find("#zoom-in").disabled = size >= LARGEST_CELL;
    this.draw();
  }

  zoomBy(factor) {
    if (find(factor > 1 ? "#zoom-in" : "#zoom-out").disabled) return;
    const { scroller, size, width, height } = this;
    const middle = [
      (scroller.scrollLeft + width / 2) / size,
      (scroller.scrollTop + height / 2) / size,
    ];
    const cell = this.grid.middle(this.shown.cell);
    const inView = [width, height].every(
      (side, k) => Math.abs(cell[k] - middle[k]) * size <= side / 2,
    );
    const [x, y] = inView ? cell : middle;
    this.zoom *= factor;
    this.fit();
    scroller.scrollTo(x * this.size - this.width / 2, y * this.size - this.height / 2);
    this.draw();
  }

  /** Scroll no further than it takes to bring a cell, and a margin, into view. */
  reveal(cell) {
    const { scroller, size } = this,
      [x, y] = this.grid.middle(cell).map((part) => part * size);
    const nearest = (now, at, length) => {
      const margin = Math.min(1.5 * size, length / 2);
      return clamp(now, at + margin - length, at - margin);
    };
    scroller.scrollTo(
      nearest(scroller.scrollLeft, x, this.width),
      nearest(scroller.scrollTop, y, this.height),
    );
  }

  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = find("#extent").getBoundingClientRect();
    const row = ((clientY - top) / height) * this.grid.rows;
    const column = ((clientX - left) / width) * this.grid.columns;
    this.select(Math.floor(row), Math.floor(column));
  }

  move(event) {
    if (!KEY_MOVES[event.key]) return;
    event.preventDefault();
    const [down, across] = KEY_MOVES[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
    const [column, row] = this.grid.middle(this.shown.cell).map(Math.floor);
    this.select(row + down, column + across);
    this.reveal((this.pinned = this.shown.cell));
  }

  select(row, column) {
    const { rows, columns } = this.grid;
    this.show(clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1));
  }

  show(cell) {
    if (cell === this.shown.cell || this.grid.tile(cell).role === "absent") return;
    this.onPoint(cell);
    this.drawOverlay();
  }

  rowName(row) {
    return String(row * this.grid.block * (this.grid.isMap ? 1 : this.grid.mapColumns));
  }

  draw() {
    const { grid, size, width, height, stretched } = this,
      { scrollLeft: left, scrollTop: top } = this.scroller;
    paint(find("#window canvas"), grid, this.shown, { size, left, top, width, height, stretched });
    set(find("#window svg"), {
      viewBox: [left, top, width, height].map((part) => part / size).join(" "),
    });
    const ruler = (selector, side, from, length, name) => {
      const step = roundStep(Math.max(1, (side === "top" ? 22 : 34) / size));
      const marks = [];
      for (
        let k = step * Math.ceil((from / size - 0.5) / step);
        (k + 0.5) * size < from + length;
        k += step
      ) {
        marks.push(html("span", { style: `${side}: ${(k + 0.5) * size - from}px` }, name(k)));
      }
      find(selector).replaceChildren(...marks);
    };
    ruler("#row-ruler", "top", top, height, (row) => this.rowName(row));
    ruler("#column-ruler", "left", left, width, (k) => (grid.isMap ? "" : "+") + k * grid.block);
    ruler("#wind-ruler", "left", left, width, (k) => windName(grid.wind[k]));
    this.drawOverlay();
  }

  drawOverlay() {
    const { grid, size } = this,
      { cell, trail } = this.shown;
    const [x, y] = grid.middle(cell),
      side = Math.max(1, 7 / size);
    const box = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    const points = trail.filter((at) => at >= 0).map(grid.middle);
    const line = (part) => (grid.isMap && part.length ? `M${part.join("L")}` : "");
    const [cx, cy] = points.at(-1) ?? [0, 0];
    set(find("#old-trail"), { d: line(points) });
    for (const edge of ["", "-edge"]) {
      set(find(`#cursor${edge}`), box);
      set(find(`#trail${edge}`), { d: line(points.slice(-FRESH_STEPS)) });
    }
    set(find("#agent"), { cx, cy, r: points.length ? Math.max(0.2, 5 / size) : 0 });
  }
}

const windName = (push) => (push ? `${push > 0 ? "↑" : "↓"}${Math.abs(push)}` : "");
