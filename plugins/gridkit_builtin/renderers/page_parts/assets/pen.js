// The marks that go in a cell.

// Each appears once a cell is this many pixels wide.
const SMALLEST = { wedges: 6, arrows: 10, symbols: 14, badges: 20, ties: 22, numbers: 38 };

/** Each action's part of a cell from -1 to 1: a wedge toward its heading, or else a stripe. */
function actionShapes(actions) {
  const aimed = actions.every((action) => action.heading);
  const diagonal = aimed && actions.some(({ heading }) => heading[0] && heading[1]);
  const onEdge = (angle) => {
    const x = Math.cos(angle),
      y = Math.sin(angle),
      reach = Math.max(Math.abs(x), Math.abs(y));
    return [x / reach, y / reach];
  };
  const shapes = actions.map(({ heading }, action) => {
    if (!aimed) {
      const [top, bottom] = [action, action + 1].map((k) => (2 * k) / actions.length - 1);
      const corners = [
        [-1, top],
        [1, top],
        [1, bottom],
        [-1, bottom],
      ];
      return {
        action,
        corners,
        middle: [0, (top + bottom) / 2],
        tip: [-0.7, (top + bottom) / 2],
        angle: 0,
      };
    }
    if (!heading[0] && !heading[1]) {
      const corners = range(24).map((k) =>
        [Math.cos, Math.sin].map((f) => 0.3 * f((k * Math.PI) / 12)),
      );
      return { action, corners, middle: [0, 0], stays: true };
    }
    const angle = Math.atan2(...heading),
      half = Math.PI / (diagonal ? 8 : 4);
    const along = (share) => onEdge(angle).map((part) => part * share);
    const corners = [[0, 0], onEdge(angle - half), onEdge(angle), onEdge(angle + half)];
    return { action, corners, middle: along(diagonal ? 0.64 : 0.6), tip: along(0.99), angle };
  });
  const numbersFrom = !aimed ? Math.max(50, 12 * actions.length) : diagonal ? 96 : 72;
  return { aimed, numbersFrom, shapes: shapes.sort((a, b) => !!a.stays - !!b.stays) };
}

/** Marks for a cell of `size` pixels, whose middle is the context's origin. */
class Pen {
  constructor(context, size) {
    Object.assign(this, { context, size });
    Object.assign(context, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
  }

  trace(corners, [x, y] = [0, 0], angle = 0, unit = this.size / 2) {
    const cos = Math.cos(angle) * unit,
      sin = Math.sin(angle) * unit;
    this.context.beginPath();
    for (const [a, b] of corners) this.context.lineTo(x + a * cos - b * sin, y + a * sin + b * cos);
  }

  fill(color) {
    this.context.fillStyle = color;
    this.context.fill();
  }

  stroke(color, width) {
    Object.assign(this.context, { strokeStyle: color, lineWidth: width });
    this.context.stroke();
  }

  circle(x, y, radius) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  write(text, x, y, height, color, width = 0.92 * this.size, weight = 500) {
    const font = `${weight} ${Math.round(height)}px system-ui, sans-serif`;
    if (font !== this.font) this.context.font = this.font = font;
    this.context.fillStyle = color;
    this.context.fillText(text, x, y + height / 16, width);
  }

  /** Arrows for the given shapes: one crosses the middle, and several leave from it. */
  arrows(shapes, y, reach, color) {
    const lone = shapes.length === 1,
      width = clamp(reach / 6, 1, 3),
      head = lone ? 0.55 : 0.32;
    for (const { stays, angle } of shapes) {
      if (stays) this.circle(0, y, reach * (lone ? 0.55 : 0.3));
      else
        this.trace(
          [
            [lone ? -0.9 : 0, 0],
            [1, 0],
            [1 - head, head],
            [1, 0],
            [1 - head, -head],
          ],
          [0, y],
          angle,
          reach,
        );
      this.stroke(color, lone ? width : Math.max(1, 0.75 * width));
    }
  }

  pointer({ stays, tip, angle }, color) {
    const half = this.size / 2,
      unit = clamp(this.size / 8, 2.5, 8);
    if (stays) this.circle(0, 0, 0.3 * half);
    else
      this.trace(
        [
          [0, 0],
          [-1, 0.8],
          [-1, -0.8],
        ],
        tip.map((part) => part * half),
        angle,
        unit,
      );
    if (stays) this.stroke(color, unit / 3.5);
    else this.fill(color);
  }

  symbol(tile) {
    const height = Math.min(0.5 * this.size + 2, 30);
    this.write(tile.symbol, 0, 0, height, inkOn(tile.rgb), undefined, 700);
  }

  /** The tile's colour and symbol in a corner, on a cell whose own colour shows a number. */
  badge(tile) {
    const side = this.size < SMALLEST.badges ? 0.4 * this.size : clamp(0.2 * this.size + 4, 10, 18),
      corner = -this.size / 2 + 1;
    this.context.beginPath();
    this.context.roundRect(corner, corner, side, side, side / 5);
    this.fill(css(tile.rgb));
    this.stroke("#fff", 1);
    if (this.size < SMALLEST.badges) return;
    const middle = corner + side / 2;
    this.write(tile.symbol, middle, middle, 0.8 * side, inkOn(tile.rgb), side, 700);
  }

  /** A cross in the top right corner, so that a wrong action is not told by colour alone. */
  cross() {
    const radius = clamp(this.size / 8, 2, 9),
      offset = Math.max(0, this.size / 2 - radius - 1.5);
    this.circle(offset, -offset, radius);
    this.fill(palette.wrong);
    this.stroke("#fff", Math.min(1, radius / 3));
    if (radius < 3) return;
    this.trace(
      [
        [-1, -1],
        [1, 1],
        [0, 0],
        [1, -1],
        [-1, 1],
      ],
      [offset, -offset],
      0,
      0.38 * radius,
    );
    this.stroke("#fff", radius / 4);
  }

  /** Makes a start or a goal easy to find among tiny cells. */
  ring(tile) {
    this.circle(0, 0, 8);
    this.stroke("#fff", 5);
    this.stroke(css(tile.rgb), 2.5);
  }

  /** The policy's route: a pale band, laid under the arrows. */
  band(points, color = "#fff") {
    this.trace(points, [0, 0], 0, this.size);
    const thin = this.size < SMALLEST.arrows;
    this.context.globalAlpha = thin ? 1 : 0.38;
    if (thin) this.stroke(palette.ink, 3.5);
    this.stroke(color, thin ? 1.5 : 0.3 * this.size);
    this.context.globalAlpha = 1;
  }
}
