// The numbers of one cell, learned beside exact.

function placeName(grid, cell) {
  const index = grid.source ? grid.source[cell] : cell;
  const named = grid.coordinates.map(({ name, values }) => `${name} ${values[cell]}`).join(", ");
  if (named && grid.live[cell]) return capital(named);
  if (!grid.isMap) return `State ${index}`;
  const place = [Math.floor(index / grid.mapColumns), index % grid.mapColumns];
  return `Cell (${place.map((part) => part + grid.numberFrom).join(", ")})`;
}

function actionName(grid, action) {
  const { name, mark, heading } = grid.actions[action];
  if (!grid.aimed) return name.includes(mark) ? name : `${mark}: ${name}`;
  return `${"↖↑↗←○→↙↓↘"[3 * heading[0] + heading[1] + 4]} ${name}`;
}

function cellNotes(grid, moment, cell) {
  const tile = grid.tile(cell);
  const notes = [(grid.noun === "cell" || !grid.live[cell]) && tile.name, grid.label].filter(
    Boolean,
  );
  const unreached = grid.modes > 1 && ["floor", "start"].includes(tile.role);
  if (!grid.live[cell])
    return unreached ? [...notes, "no action is taken here in this mode"] : notes;
  const wind = grid.wind[cell % grid.columns];
  if (wind && grid.block === 1) notes.push(`wind ${windName(wind)}`);
  if (moment.visits)
    notes.push(moment.visits[cell] ? counted(moment.visits[cell], "visit") : "not visited");
  const chosen = grid.actions.filter((_, action) => isChosen(grid, moment, cell, action));
  if (!chosen.length) return notes;
  const { name } = grid.actions[takenAction(grid, moment, cell)];
  const mixed = moment.chances ? arrowsAt(grid, moment, cell, true).length : 0;
  if (mixed > 1) return [...notes, `mixes ${mixed} actions`];
  // Only a graded policy is known to keep to one action. An evaluated one may choose at random.
  if (moment.wrong) notes.push(`takes ${name}${moment.wrong[cell] ? " (wrong)" : ""}`);
  else notes.push(chosen.length > 1 ? `${chosen.length} actions tie` : `prefers ${name}`);
  return notes;
}

function valueTable(grid, moment, cell) {
  const { values, q, exactValues, exactQ, chances, digits } = moment,
    first = cell * grid.actions.length;
  const actions =
    q || chances ? range(grid.actions.length).filter((k) => grid.allows(cell, k)) : [];
  const top = Math.max(...actions.map((action) => exactQ?.[first + action] ?? NaN));
  // Equal values may differ in their last bits, by the order in which they were summed.
  const isTop = (exact) => exact === top || top - exact <= 1e-12 * Math.abs(top);
  const entry = (text, best) => html("td", best ? { class: "best" } : {}, text);
  const row = (name, value = NaN, exact = NaN, chance = NaN, isBest, isExactBest) => {
    const cells = [
      entry(name),
      chances && entry(Number.isNaN(chance) ? "" : `${number(100 * chance, 3)}%`),
      values && entry(number(value, digits), isBest),
      exactValues && entry(number(exact), isExactBest),
      values && exactValues && entry(number(errorOf(value, exact, digits), 3)),
    ];
    return html("tr", {}, ...cells.filter(Boolean));
  };
  const rows = actions.map((action) => {
    const [value, exact, chance] = [q, exactQ, chances].map((table) => table?.[first + action]);
    const chosen = !chances && isChosen(grid, moment, cell, action);
    return row(actionName(grid, action), value, exact, chance, chosen, isTop(exact));
  });
  if (values || exactValues) rows.unshift(row(grid.noun, values?.[cell], exactValues?.[cell]));
  const names = [
    chances && "chance",
    values && (data.valuesLabel ?? (moment.visits ? "learned" : "value")),
    exactValues && "exact",
    values && exactValues && "error",
  ].filter(Boolean);
  return [
    html("thead", {}, html("tr", {}, ...["", ...names].map((name) => html("th", {}, name)))),
    html("tbody", {}, ...rows),
  ];
}

function showDetails(grid, { moment, cell }) {
  find("#details h2").textContent = placeName(grid, cell);
  find("#details p").textContent = cellNotes(grid, moment, cell).join(" · ");
  const table = find("#details table");
  table.hidden = !moment.values && !moment.chances;
  if (!table.hidden) table.replaceChildren(...valueTable(grid, moment, cell));
  const bold = [
    moment.q && moment.choices && !moment.chances && "the policy's choice",
    moment.exactQ && !table.hidden && "the best exact value",
  ];
  find("#bold").textContent = bold.some(Boolean)
    ? `Bold: ${bold.filter(Boolean).join(", and ")}.`
    : "";
  // They keep their room, so that what is below does not jump as the pointer crosses a wall.
  for (const node of [table, find("#bold")])
    node.style.visibility = grid.live[cell] ? "" : "hidden";
}
