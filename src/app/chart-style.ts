import type uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format;

export const chartAxis: uPlot.Axis = {
  stroke: "#98a2ab",
  font: "10px system-ui, sans-serif",
  grid: { stroke: "#262c32", width: 1 },
  ticks: { show: false },
  gap: 5,
};
