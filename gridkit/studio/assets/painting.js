// Strokes of a mouse, a finger or the keyboard, as requests. The worker changes the map.

const FENCE_BITS = { right: 1, below: 2 };
const STRONGEST_WIND = 3;

/** The edge nearest to a point, as [row, column, side]; or null at the border of the map. */
function edgeNear(grid, [y, x], only) {
  const [row, column] = [Math.round(y), Math.round(x)];
  const side = only ?? (Math.abs(x - column) < Math.abs(y - row) ? "right" : "below");
  const edge = side === "right" ? [Math.floor(y), column - 1] : [row - 1, Math.floor(x)];
  const inside =
    edge[0] + (side === "below") < grid.rows && edge[1] + (side === "right") < grid.columns;
  return inside && Math.min(...edge) >= 0 ? [...edge, side] : null;
}

const hasFence = (grid, [row, column, side]) =>
  Boolean(grid.fences?.[row * grid.columns + column] & FENCE_BITS[side]);

const painter = {
  /** What has been painted while the worker was busy with the part before. */
  waiting: [],

  attach(board) {
    const { scroller } = board;
    scroller.addEventListener("pointerdown", (event) => {
      board.pans = brushes.chosen === "tool look";
      if (board.pans || event.button || !event.isPrimary) return;
      scroller.setPointerCapture(event.pointerId);
      this.begin(board, board.placeOf(event), event.shiftKey);
    });
    scroller.addEventListener(
      "pointermove",
      (event) => event.isPrimary && this.extend(board.placeOf(event)),
    );
    scroller.addEventListener("lostpointercapture", () => this.end());
    scroller.addEventListener("keydown", (event) => {
      board.move(event);
      if (event.key === "Enter" && !event.repeat) this.press(board, event.shiftKey);
    });
  },

  /** A stroke that begins on what it would paint rubs out instead. */
  begin(board, place, shifted) {
    const { grid } = board,
      [kind, name] = brushes.current,
      [row, column] = place.map((part, k) =>
        clamp(Math.floor(part), 0, [grid.rows, grid.columns][k] - 1),
      );
    editor.beginGesture();
    if (kind === "tile") {
      const moves = ["start", "goal"].includes(name) && !shifted;
      const same = editor.symbolAt(row, column) === brushes.tiles[name].symbol;
      const fields = { brush: same && !moves ? "floor" : name, adds: shifted };
      this.stroke = { board, type: "paint", list: "cells", fields, moves };
    } else if (name === "fence") {
      const edge = edgeNear(grid, place);
      if (!edge) return;
      const fields = { built: !hasFence(grid, edge) };
      this.stroke = { board, type: "fence", list: "edges", fields, side: edge[2] };
    } else return this.blow(grid, column, shifted ? -1 : 1);
    Object.assign(this.stroke, { place, last: "" });
    this.extend(place);
  },

  /** A fast pointer skips cells, so the line from its last place is filled in. */
  extend(place) {
    const { stroke } = this;
    if (!stroke) return;
    if (stroke.moves) return void (stroke.place = place);
    const { grid } = stroke.board,
      from = stroke.place;
    const parts = Math.ceil(2 * Math.hypot(place[0] - from[0], place[1] - from[1])) || 1;
    for (let k = 1; k <= parts; k++) {
      const [y, x] = place.map((to, axis) => from[axis] + ((to - from[axis]) * k) / parts);
      if (y < 0 || x < 0 || y >= grid.rows || x >= grid.columns) continue;
      const item = stroke.side ? edgeNear(grid, [y, x], stroke.side) : [y, x].map(Math.floor);
      if (item && stroke.last !== (stroke.last = String(item))) this.add(stroke, item);
    }
    stroke.place = place;
    this.flush();
  },

  /** A start or a goal goes where it is dropped, and spares the tiles that it was dragged over. */
  end() {
    if (this.stroke?.moves) {
      this.stroke.moves = false;
      this.extend(this.stroke.place);
    }
    this.stroke = null;
  },

  add(stroke, item) {
    if (this.waiting.at(-1)?.stroke !== stroke) this.waiting.push({ stroke, items: [] });
    this.waiting.at(-1).items.push(item);
    if (stroke.side) return;
    // A large map takes a moment to solve, and the stroke should not seem lost meanwhile.
    const { size, left, top } = stroke.board.view,
      context = stroke.board.part("canvas").getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.fillStyle = brushes.tiles[stroke.fields.brush]?.color;
    context.fillRect(item[1] * size - left, item[0] * size - top, size, size);
  },

  flush() {
    if (!this.waiting.length || connection.handled < this.sent) return;
    for (const { stroke, items } of this.waiting.splice(0)) {
      editor.change(stroke.type, { ...stroke.fields, [stroke.list]: items });
    }
    this.sent = connection.sent;
  },

  /** From the keyboard. A fence goes on the cell's right, or with Shift below it. */
  press(board, shifted) {
    if (brushes.chosen === "tool look") return;
    const [x, y] = board.grid.middle(stage.cell),
      lean = brushes.chosen === "tool fence" ? 0.4 : 0;
    this.begin(board, [y + lean * shifted, x + lean * !shifted], shifted);
    this.end();
  },

  blow(grid, column, more) {
    const wind = range(grid.columns).map((k) => grid.wind[k] ?? 0);
    wind[column] = Math.abs(wind[column] + more) > STRONGEST_WIND ? 0 : wind[column] + more;
    editor.change("rule", { key: "wind", value: wind.join(" ") });
  },
};
