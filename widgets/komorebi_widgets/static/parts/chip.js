/**
 * Facts about the card. `_assets.py` puts in the runtime's own when it joins a view's modules.
 * A format has the bytes of a tile, and the bits of a value's own exponent.
 * @type {{
 *   columns: number, rows: number, banks: number, cyclesPerMicrosecond: number,
 *   formats: Record<string, [number, number]>,
 * }}
 */
export const CHIP = JSON.parse("the chip's facts");
