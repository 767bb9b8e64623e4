// Ties the parts together around one record of what is being shown.

function showWorld(charts) {
  const grid = prepareGrid(data.grid),
    moments = momentsOf(data),
    final = moments.at(-1);
  const layers = layersOf(grid, moments),
    path = [...data.path];
  const start = grid.tileIndex.findIndex((index) => grid.tiles[index].role === "start");
  const visited = grid.live.findIndex((live, cell) => live && !final.unvisited?.[cell]);
  const cell = start >= 0 ? start : Math.max(visited, 0);
  const shown = { moment: final, cell, path, trail: [] };
  const board = new Board(grid, shown, (cell) => {
    shown.cell = cell;
    showDetails(grid, shown);
  });

  function show(changes) {
    Object.assign(shown, changes);
    const { layer, moment, trail } = shown;
    layer.scale ??= layer.makeScale?.();
    shown.path = moment === final && !trail.length ? path : [];
    board.fit();
    showDetails(grid, shown);
    showScale(grid, layer);
    for (const chart of charts) chart.markNow(moment === final ? undefined : moment);
  }

  const buttons = layers.map((layer, index) => {
    const button = html("input", { type: "radio", name: "layer" });
    Object.assign(button, { checked: index === 0, onchange: () => show({ layer }) });
    find("#layers").append(html("label", {}, button, layer.name));
    return button;
  });
  find("#layers").hidden = layers.length === 1;
  show({ layer: layers[0] });
  showKey(grid, final, path);

  const training = new Player(find("#training"), (index) => {
    replays?.rewind();
    show({ moment: moments[index], trail: [] });
    return momentName(moments[index]);
  });
  training.load(moments.length - 1, 5);
  if (moments.length > 1) {
    find("#training").hidden = false;
    training.mark(moments.length - 1, momentName(final));
  }

  // An episode is walked over the tables as they stood when it ended.
  const replays = !data.replays.length
    ? null
    : setUpReplays(data.replays, (replay, trail) => {
        const moment = moments.find(({ episodes }) => episodes >= replay.episode) ?? final;
        training.pause();
        if (moment !== shown.moment || !shown.trail.length) {
          show({ moment, trail });
          if (moments.length > 1) training.mark(moments.indexOf(moment), momentName(moment));
        }
        shown.trail = trail;
        if (trail.at(-1) >= 0) board.reveal(trail.at(-1));
        board.drawOverlay();
      });

  const keys = {
    "+": () => board.zoomBy(2),
    "=": () => board.zoomBy(2),
    "-": () => board.zoomBy(1 / 2),
  };
  const shortcuts = [];
  buttons.forEach((button, index) => (keys[index + 1] = () => button.click()));
  if (layers.length > 1) shortcuts.push([`1–${layers.length}`, "layer"]);
  if (moments.length > 1) {
    keys.p = () => training.toggle();
    keys[","] = () => training.scrub(training.position - 1);
    keys["."] = () => training.scrub(training.position + 1);
    shortcuts.push(["P", "play"], [", .", "back, on"]);
  }
  if (replays) {
    keys.r = replays.toggle;
    shortcuts.push(["R", "replay"]);
  }
  if (!find("#zoom").hidden) shortcuts.push(["+ −", "zoom"]);
  showShortcuts([["← ↑ ↓ →", grid.noun], ...shortcuts]);
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    keys[event.key.toLowerCase()]?.();
    // Left and right enter the grid, unless a control needs them. Up and down scroll the page.
    if (event.target.matches("body, button") && KEY_MOVES[event.key]?.[1]) board.scroller.focus();
    if (document.activeElement === board.scroller) board.move(event);
  });
}

const charts = data.charts.map((chart) => new Chart(chart));
// The first chart was drawn before the others took their share of the row.
for (const chart of charts) chart.draw();
if (data.grid) showWorld(charts);
set(find("main"), { "aria-busy": false });
