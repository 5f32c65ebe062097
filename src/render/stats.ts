/** What one draw cost. */
export interface DrawStats {
  drawCalls: number;
  uploadedBytes: number;
  /** The tanks, wrecks and missiles in the tiles that were drawn. */
  units: number;
}

export const noStats = (): DrawStats => ({ drawCalls: 0, uploadedBytes: 0, units: 0 });
