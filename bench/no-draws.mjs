/** Runs in a page. A software rasteriser would set the pace, and stall the calls behind its draws. Uploads stay real. */
export function leaveOutDraws() {
  const gl = WebGLRenderingContext.prototype;
  const { getExtension } = gl;
  gl.drawArrays = gl.clear = () => {};
  gl.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (extension?.drawArraysInstancedANGLE) extension.drawArraysInstancedANGLE = () => {};
    return extension;
  };
}
