// The numbers of one cell, learned beside exact.

function placeName(grid, cell) {
  const index = grid.source ? grid.source[cell] : cell;
  if (!grid.isMap) return `State ${index}`;
  return `Cell (${Math.floor(index / grid.mapColumns)}, ${index % grid.mapColumns})`;
}

function actionName(grid, action) {
  const { name, heading } = grid.actions[action];
  if (!grid.aimed) return name.includes(action) ? name : `${action}: ${name}`;
  return `${"↖↑↗←○→↙↓↘"[3 * heading[0] + heading[1] + 4]} ${name}`;
}

function cellNotes(grid, moment, cell) {
  const notes = grid.isMap ? [grid.tile(cell).name] : [];
  if (!grid.live[cell]) return notes;
  const wind = grid.wind[cell % grid.columns];
  if (wind && grid.block === 1) notes.push(`wind ${windName(wind)}`);
  if (moment.visits)
    notes.push(moment.visits[cell] ? counted(moment.visits[cell], "visit") : "not visited");
  const chosen = grid.actions.filter((_, action) => isChosen(grid, moment, cell, action));
  if (!chosen.length) return notes;
  const { name } = grid.actions[takenAction(grid, moment, cell)];
  // Only a graded policy is known to keep to one action. An evaluated one may choose at random.
  if (moment.wrong) notes.push(`takes ${name}${moment.wrong[cell] ? " (wrong)" : ""}`);
  else notes.push(chosen.length > 1 ? `${chosen.length} actions tie` : `prefers ${name}`);
  return notes;
}

function valueTable(grid, moment, cell) {
  const compared = Boolean(moment.exactValues);
  const row = (name, value, exact, isBest, isExactBest) => {
    const data = (text, best) => html("td", best ? { class: "best" } : {}, text);
    const cells = [data(name), data(number(value, moment.digits), isBest)];
    if (compared) {
      cells.push(
        data(number(exact), isExactBest),
        data(number(errorOf(value, exact, moment.digits), 3)),
      );
    }
    return html("tr", {}, ...cells);
  };
  const rows = [row(grid.noun, moment.values[cell], moment.exactValues?.[cell])];
  if (moment.q) {
    const first = cell * grid.actions.length;
    const exact = grid.actions.map((_, action) => moment.exactQ?.[first + action] ?? NaN);
    const top = Math.max(...exact);
    exact.forEach((value, action) => {
      const chosen = isChosen(grid, moment, cell, action);
      rows.push(
        row(actionName(grid, action), moment.q[first + action], value, chosen, value === top),
      );
    });
  }
  const names = compared
    ? ["", "learned", "exact", "error"]
    : ["", moment.visits ? "learned" : "value"];
  return [
    html("thead", {}, html("tr", {}, ...names.map((name) => html("th", {}, name)))),
    html("tbody", {}, ...rows),
  ];
}

function showDetails(grid, { moment, cell }) {
  find("#details h2").textContent = placeName(grid, cell);
  find("#details p").textContent = cellNotes(grid, moment, cell).join(" · ");
  const table = find("#details table");
  table.hidden = !moment.values;
  if (moment.values) table.replaceChildren(...valueTable(grid, moment, cell));
  // It keeps its room, so that what is below does not jump as the pointer crosses a wall.
  table.style.visibility = grid.live[cell] ? "" : "hidden";
}
