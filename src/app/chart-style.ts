import type uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

export const chartAxis: uPlot.Axis = {
  stroke: "#98a2ab",
  font: "10px system-ui, sans-serif",
  grid: { stroke: "#262c32", width: 1 },
  ticks: { show: false },
  gap: 5,
};
