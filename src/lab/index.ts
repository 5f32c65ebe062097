export { sortEvents } from "./metrics/events.js";
export { Sampler, sampleBattle } from "./metrics/sampler.js";
export { type CsvTable, metricsCsv, traceCsv } from "./metrics/tables.js";
export { diffRecordings, type RecordingDifference } from "./recording/diff.js";
export { type Mismatch, type Playback, playRecording } from "./recording/playback.js";
export { openRecording, type Recording } from "./recording/reader.js";
export { type Recorder, type RecorderOptions, recordBattle } from "./recording/recorder.js";
