// Painting the cells in view on the canvas.

const LEAST_CHANCE = 0.02;
let small = new OffscreenCanvas(1, 1);

/** 0 for most actions, 1 for a best one, and 2 for the one taken. */
function isChosen(grid, moment, cell, action) {
  if (grid.noChoice?.[cell] || moment.unvisited?.[cell] || !grid.allows(cell, action)) return 0;
  return moment.choices?.[cell * grid.actions.length + action];
}

/** Among ties, the first is taken unless the recording says otherwise. */
function takenAction(grid, moment, cell) {
  const marks = grid.actions.map((_, action) => isChosen(grid, moment, cell, action));
  return marks.indexOf(Math.max(...marks));
}

/** The shapes of the actions to draw as arrows, each with its chance if the policy mixes them. */
function arrowsAt(grid, moment, cell, withTies) {
  const taken = takenAction(grid, moment, cell);
  if (!isChosen(grid, moment, cell, taken)) return [];
  const chanceOf = (action) => moment.chances[cell * grid.actions.length + action];
  if (!withTies) {
    // One arrow would make a policy that tosses a coin look decided.
    const rival = (_, action) => action !== taken && chanceOf(action) === chanceOf(taken);
    if (moment.chances && grid.actions.some(rival)) return [];
    return grid.shapes.filter(({ action }) => action === taken);
  }
  if (!moment.chances)
    return grid.shapes.filter(({ action }) => isChosen(grid, moment, cell, action));
  return grid.shapes
    .map((shape) => ({ ...shape, chance: chanceOf(shape.action) }))
    .filter(({ chance }) => chance >= LEAST_CHANCE);
}

/** Beside a scale of blue and orange, a tile's own colour would read as a number. */
const tileColor = (layer, tile) =>
  layer.greyTiles ? tile.grey : layer.amount ? tile.amidValues : tile.rgb;

function cellColor(grid, { layer, moment }, cell) {
  if (!grid.live[cell] || !(layer.amount || layer.arrows)) return tileColor(layer, grid.tile(cell));
  if (moment.unvisited?.[cell]) return UNVISITED;
  if (!layer.amount) return grid.tile(cell).rgb;
  const amount = layer.amount(moment, cell);
  return Number.isNaN(amount) ? BLANK : layer.scale.color(amount);
}

function paintWedges(pen, grid, { layer, moment }, cell) {
  const { size } = pen,
    first = cell * grid.actions.length;
  const has = ({ action }) => grid.allows(cell, action) && !Number.isNaN(moment.q[first + action]);
  const color = (shape) => (has(shape) ? layer.scale.color(moment.q[first + shape.action]) : BLANK);
  for (const shape of grid.shapes) {
    pen.trace(shape.corners);
    pen.fill(css(color(shape)));
    if (size >= SMALLEST.badges) pen.stroke("#ffffff55", 0.75);
  }
  if (size < SMALLEST.symbols) return;
  for (const shape of grid.shapes.filter(has)) {
    const best = isChosen(grid, moment, cell, shape.action),
      ink = inkOn(color(shape));
    if (size < grid.numbersFrom) {
      if (best) pen.pointer(shape, ink);
      continue;
    }
    const [x, y] = shape.middle.map((part) => (part * size) / 2);
    const height = Math.min((10 * size) / grid.numbersFrom, 12);
    const width = size * (!grid.aimed ? 0.6 : shape.stays || grid.numbersFrom > 72 ? 0.26 : 0.3);
    pen.write(brief(moment.q[first + shape.action]), x, y, height, ink, width, best ? 700 : 400);
    if (best) pen.context.fillRect(x - 0.7 * height, y + 0.6 * height, 1.4 * height, height / 7);
  }
}

function paintMarks(pen, grid, shown, cell) {
  const { size } = pen,
    { layer, moment } = shown,
    tile = grid.tile(cell);
  if (tile.role === "absent")
    return pen.context.clearRect(-size / 2, -size / 2, size + 1, size + 1);
  const colored = (layer.amount || layer.arrows) && grid.live[cell];
  const color = cellColor(grid, shown, cell),
    ink = inkOn(color);
  if (!colored && !tile.blank && size >= SMALLEST.symbols) pen.symbol(tile, color);
  if (colored && !layer.perAction && !moment.unvisited?.[cell] && size >= SMALLEST.arrows) {
    const amount = layer.amount?.(moment, cell) ?? NaN;
    const numbered = size >= SMALLEST.numbers && !Number.isNaN(amount),
      height = clamp(0.2 * size, 10, 16);
    const best = layer.arrows ? arrowsAt(grid, moment, cell, size >= SMALLEST.ties) : [];
    if (grid.aimed) pen.arrows(best, 0, size * (numbered ? 0.17 : 0.3), ink);
    else if (best.length) {
      const { name, mark } = grid.actions[takenAction(grid, moment, cell)];
      pen.write(9 * name.length < size ? name : mark, 0, 0, Math.min(0.55 * size, 17), ink);
    }
    const text = numbered && (layer.label ?? brief)(amount);
    if (text) pen.write(text, 0, best.length ? 0.33 * size : 0, height, ink);
  }
  if (colored && !tile.blank && size >= SMALLEST.arrows) pen.badge(tile, tileColor(layer, tile));
  if (colored && moment.wrong?.[cell] && size >= SMALLEST.wedges) pen.cross();
  if (tile.ringed && size < SMALLEST.symbols) pen.ring(tile);
}

/** Keep of each cell only a bead, and thread the beads. */
function cutBeads({ context, size }, grid) {
  const beads = new Path2D();
  grid.live.forEach((live, cell) => {
    const [x, y] = grid.middle(cell).map((part) => part * size);
    if (live) beads.roundRect(x - 0.43 * size, y - 0.46 * size, 0.86 * size, 0.92 * size, size / 4);
  });
  context.globalCompositeOperation = "destination-in";
  context.fillStyle = "#000";
  context.fill(beads);
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = css(NEUTRAL);
  grid.live.forEach((live, cell) => {
    const [x, y] = grid.middle(cell).map((part) => part * size);
    if (live && grid.live[cell + 1]) context.fillRect(x, y - 1.5, size, 3);
  });
  context.globalCompositeOperation = "source-over";
}

/** Paint the cells in view. `left` and `top` are how far the view is scrolled, in pixels. */
function paint(canvas, grid, shown, { size, left, top, width, height, stretched }) {
  const ratio = devicePixelRatio;
  set(canvas, { width: Math.ceil(width * ratio), height: Math.ceil(height * ratio) });
  const context = canvas.getContext("2d"),
    pen = new Pen(context, size);
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  const span = (from, length, count) => {
    const first = clamp(Math.floor(from / size), 0, count - 1);
    return [first, clamp(Math.ceil((from + length) / size) - first, 1, count - first)];
  };
  const [row0, rows] = span(top, height, grid.rows),
    [column0, columns] = span(left, width, grid.columns);
  const moveTo = (column, row) =>
    context.setTransform(
      ratio,
      0,
      0,
      ratio,
      (column * size - left) * ratio,
      (row * size - top) * ratio,
    );
  const cellAt = (k) => (row0 + Math.floor(k / columns)) * grid.columns + column0 + (k % columns);
  const eachCell = (wanted, draw) => {
    for (let k = 0; k < rows * columns; k++) {
      const cell = cellAt(k);
      if (!wanted(cell)) continue;
      moveTo(...grid.middle(cell));
      draw(pen, grid, shown, cell);
    }
  };

  // One pixel for each cell, enlarged, is far quicker than a rectangle for each.
  const pixels = new ImageData(columns, rows);
  if (small.width !== columns || small.height !== rows) small = new OffscreenCanvas(columns, rows);
  pixels.data.fill(255);
  for (let k = 0; k < rows * columns; k++)
    pixels.data.set(cellColor(grid, shown, cellAt(k)), 4 * k);
  small.getContext("2d").putImageData(pixels, 0, 0);
  moveTo(column0, row0);
  // A canvas has whole pixels, and a thin grid must fill them to be seen.
  if (stretched)
    context.scale(
      Math.max(1, canvas.width / ratio / (columns * size)),
      Math.max(1, canvas.height / ratio / (rows * size)),
    );
  context.imageSmoothingEnabled = size * ratio < 1.5 && !stretched;
  context.drawImage(small, 0, 0, columns * size, rows * size);
  if (stretched) return;

  const { layer, moment } = shown;
  if (layer.perAction && size >= SMALLEST.wedges) {
    eachCell((cell) => grid.live[cell] && !moment.unvisited?.[cell], paintWedges);
  }
  if (size >= SMALLEST.arrows && grid.isChain) {
    moveTo(0, 0);
    cutBeads(pen, grid);
  } else if (size >= SMALLEST.arrows) {
    moveTo(column0, row0);
    context.fillStyle = layer.perAction ? "#ffffffcc" : "#80869455";
    for (let k = 1; k < columns; k++) context.fillRect(k * size - 0.5, 0, 1, rows * size);
    for (let k = 1; k < rows; k++) context.fillRect(0, k * size - 0.5, columns * size, 1);
  }
  if (!layer.perAction) {
    moveTo(0, 0);
    pen.band(shown.otherLegs, layer.pathColor, 0.06);
    pen.band(shown.leg, layer.pathColor);
  }
  const fenced = (cell) => size >= SMALLEST.wedges && grid.fences?.[cell];
  eachCell(fenced, (pen, grid, _, cell) => pen.fence(grid.fences[cell]));
  eachCell((cell) => size >= SMALLEST.wedges || grid.tile(cell).ringed, paintMarks);
}
