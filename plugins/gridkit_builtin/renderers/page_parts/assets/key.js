// What the colours and marks mean.

const MOST_TILES_IN_KEY = 60;

function showKey(grid, final, path) {
  const entry = (name, color, mark) => {
    const side = 24,
      canvas = html("canvas", { width: 2 * side, height: 2 * side });
    const context = canvas.getContext("2d");
    canvas.style.backgroundColor = css(color);
    context.setTransform(2, 0, 0, 2, side, side);
    mark?.(new Pen(context, side));
    return html("li", {}, canvas, name);
  };
  const tiles = grid.isMap
    ? grid.tiles.filter((tile) => tile.count).slice(0, MOST_TILES_IN_KEY)
    : [];
  const anyLive = (test) => grid.live.some((live, cell) => live && test(cell));
  const entries = [
    ...tiles.map((tile) => entry(tile.name, tile.rgb, (pen) => tile.blank || pen.symbol(tile))),
    path.length > 1 &&
      entry("the policy's path", VIRIDIS[90], (pen) =>
        pen.band([
          [-1, 0],
          [1, 0],
        ]),
      ),
    final.unvisited && entry("not visited", UNVISITED),
    final.wrong?.includes(1) && entry("wrong action at the end", VIRIDIS[90], (pen) => pen.cross()),
    final.values &&
      anyLive((cell) => !Number.isFinite(final.values[cell])) &&
      entry("unbounded", UNBOUNDED),
    grid.wind.some(Boolean) && html("li", {}, "↑1 under a column: its wind"),
  ];
  find("#key").append(...entries.filter(Boolean));
}

function showScale(grid, layer) {
  const notes = [layer.caption];
  if (layer.perAction && !find("#zoom").hidden) notes.push("Zoom in for the numbers.");
  if (grid.block > 1) {
    notes.push(
      `This world is large, so one ${grid.noun} stands for each ${grid.block}×${grid.block} block.`,
    );
  }
  find("#caption").textContent = notes.join(" ").trim();
  find("#scale").hidden = !layer.scale;
  if (!layer.scale) return;
  const stops = layer.scale.colors.filter((_, index) => index % 15 === 0).map(css);
  find("#ramp").style.background = `linear-gradient(to right, ${stops})`;
  find("#scale-ticks").replaceChildren(...layer.scale.ticks.map((tick) => html("span", {}, tick)));
}

/** `shortcuts` are [the keys as they are named to the user, what they do]. */
function showShortcuts(shortcuts) {
  const entries = shortcuts.map(([keys, job]) => html("li", {}, html("kbd", {}, keys), ` ${job}`));
  find("#shortcuts").append(...entries);
}
