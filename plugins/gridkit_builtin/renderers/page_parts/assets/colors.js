// Colours as [red, green, blue]. No scale sets red against green.

const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** A canvas ignores what is not a colour, which leaves the fallback. */
function rgb(color, fallback = "white") {
  probe.fillStyle = fallback;
  probe.fillRect(0, 0, 1, 1);
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  return [...probe.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

const css = (color) => `rgb(${color})`;
const isLight = ([red, green, blue]) => 0.299 * red + 0.587 * green + 0.114 * blue > 135;
const inkOn = (color) => (isLight(color) ? "#141821" : "#ffffff");

/** 256 colours through evenly spaced stops. */
function ramp(stops) {
  const colors = stops.split(" ").map((stop) => rgb(stop));
  return range(256).map((index) => {
    const at = (index / 255) * (colors.length - 1);
    const from = Math.min(Math.floor(at), colors.length - 2);
    return colors[from].map((part, k) => Math.round(part + (colors[from + 1][k] - part) * (at - from)));
  });
}

const VIRIDIS = ramp("#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725");
const BLUES = ramp("#deebf7 #9ecae1 #4292c6 #08519c #08306b");
const PURPLE_TO_ORANGE = ramp("#542788 #998ec3 #d8daeb #ffffff #fee0b6 #f1a340 #b35806");

const ROLE_COLORS = {
  floor: "#fbfbfc", wall: "#3a3f4b", start: "#56b4e9", goal: "#009e73",
  trap: "#d55e00", special: "#f0e442", absent: "#ffffff",
};
const UNVISITED = rgb("#d5d8de");
const UNBOUNDED = rgb("#cc79a7");
const WRONG = "#d55e00";
const LINE_COLORS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#888888"];
const LINE_DASHES = ["none", "8 3", "2 3", "9 3 2 3"];
