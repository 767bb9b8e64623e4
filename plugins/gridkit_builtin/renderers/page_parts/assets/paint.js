// Painting the cells in view on the canvas.

/** 0 for most actions, 1 for a best one, and 2 for the one taken. */
function isChosen(grid, moment, cell, action) {
  if (grid.noChoice?.[cell] || moment.unvisited?.[cell]) return 0;
  return moment.choices?.[cell * grid.actions.length + action];
}

/** Among ties, the first is taken unless the recording says otherwise. */
function takenAction(grid, moment, cell) {
  const marks = grid.actions.map((_, action) => isChosen(grid, moment, cell, action));
  return marks.indexOf(Math.max(...marks));
}

function cellColor(grid, { layer, moment }, cell) {
  if (!layer.amount) return grid.tile(cell).rgb;
  if (!grid.live[cell]) return grid.tile(cell).amidValues;
  return moment.unvisited?.[cell] ? UNVISITED : layer.scale.color(layer.amount(moment, cell));
}

function paintWedges(pen, grid, { layer, moment }, cell) {
  const { size } = pen,
    first = cell * grid.actions.length;
  const color = (shape) => layer.scale.color(moment.q[first + shape.action]);
  for (const shape of grid.shapes) {
    pen.trace(shape.corners);
    pen.fill(css(color(shape)));
    if (size >= SMALLEST.badges) pen.stroke("#ffffff55", 0.75);
  }
  if (size < SMALLEST.symbols) return;
  for (const shape of grid.shapes) {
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
  const colored = layer.amount && grid.live[cell];
  const ink = inkOn(cellColor(grid, shown, cell));
  if (!colored && !tile.blank && size >= SMALLEST.symbols) pen.symbol(tile);
  if (colored && !layer.perAction && !moment.unvisited?.[cell] && size >= SMALLEST.arrows) {
    const numbered = size >= SMALLEST.numbers,
      height = clamp(0.2 * size, 10, 16);
    const taken = takenAction(grid, moment, cell);
    const best = grid.shapes
      .filter(({ action }) => isChosen(grid, moment, cell, action))
      .filter(({ action }) => size >= SMALLEST.ties || action === taken);
    if (grid.aimed) pen.arrows(best, 0, size * (numbered ? 0.17 : 0.3), ink);
    else if (best.length) pen.write(taken, 0, 0, Math.min(0.55 * size, 17), ink);
    const text = numbered && (layer.label ?? brief)(layer.amount(moment, cell));
    if (text) pen.write(text, 0, best.length ? 0.33 * size : 0, height, ink);
  }
  if (colored && !tile.blank && size >= SMALLEST.arrows) pen.badge(tile);
  if (colored && moment.wrong?.[cell] && size >= SMALLEST.wedges) pen.cross();
  if (tile.ringed && size < SMALLEST.symbols) pen.ring(tile);
}

/** Paint the cells in view. `left` and `top` are how far the view is scrolled, in pixels. */
function paint(canvas, grid, shown, { size, left, top, width, height, stretched }) {
  const ratio = devicePixelRatio;
  Object.assign(canvas, { width: Math.ceil(width * ratio), height: Math.ceil(height * ratio) });
  const context = canvas.getContext("2d"),
    pen = new Pen(context, size);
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
  const pixels = new ImageData(columns, rows),
    small = new OffscreenCanvas(columns, rows);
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
  if (size >= SMALLEST.arrows) {
    moveTo(column0, row0);
    context.fillStyle = layer.perAction ? "#ffffffcc" : "#80869455";
    for (let k = 1; k < columns; k++) context.fillRect(k * size - 0.5, 0, 1, rows * size);
    for (let k = 1; k < rows; k++) context.fillRect(0, k * size - 0.5, columns * size, 1);
  }
  if (!layer.perAction) {
    moveTo(0, 0);
    pen.band(shown.path.map(grid.middle), layer.isDark ? "#fff" : palette.path);
  }
  eachCell((cell) => size >= SMALLEST.wedges || grid.tile(cell).ringed, paintMarks);
}
