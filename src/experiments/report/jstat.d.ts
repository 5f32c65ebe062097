declare module "jstat" {
  const jStat: {
    ibeta(x: number, a: number, b: number): number;
    inv(matrix: number[][]): number[][];
    normal: { inv(probability: number, mean: number, deviation: number): number };
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
  };
  export default jStat;
}
