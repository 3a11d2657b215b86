/** The X280 cores in CardView: what each is doing, and which Tensix cores it talks with. */
import { CORES } from "./card_floor.js";
import { counted, grouped, label, rect, svg, upTo } from "./parts/dom.js";
import { bytesOf } from "./parts/formats.js";

/**
 * @typedef {object} ThreadData X280 cores are numbered four to a cluster, from the dispatcher's.
 * @property {string} states By frame and X280 core.
 * @property {string} servers By frame and Tensix core, the X280 core that it talks with, or 0.
 * @property {[core: number, first: number, units: number][][]} dealt By frame, each one's last range.
 */

const [CLUSTER_CORES, X280_CORES] = [4, 16];

/** @param {number} x280 */
function x280Name(x280) {
  return `X280 core ${x280 % CLUSTER_CORES} of cluster ${Math.floor(x280 / CLUSTER_CORES)}`;
}

export class Threads {
  /** @param {ThreadData} data */
  constructor(data) {
    this.states = bytesOf(data.states);
    this.servers = bytesOf(data.servers);
    this.dealt = data.dealt;
  }

  /** @param {number} frame */
  statesIn(frame) {
    return [...this.states.subarray(frame * X280_CORES, (frame + 1) * X280_CORES)];
  }

  /** Pairs of a Tensix core and its server. @param {number} frame */
  portsIn(frame) {
    return upTo(CORES).map((core) => [core, this.servers[frame * CORES + core]])
      .filter(([, server]) => server);
  }

  /** What goes through a Tensix core's port. @param {number} frame @param {number} core */
  describe(frame, core) {
    const server = this.servers[frame * CORES + core];
    const range = this.dealt[frame].find(([to]) => to === core);
    if (!range) return server ? [`talking with ${x280Name(server)}`] : [];
    const [, first, units] = range;
    return [`dealt ${counted(units, "unit")} from unit ${grouped(first)} by ${x280Name(server)}`];
  }

  /** @param {import("./card_floor.js").FloorPlan} plan @param {number} x280 */
  static boxOf(plan, x280) {
    const { x, y, width, height } = plan.x280(Math.floor(x280 / CLUSTER_CORES));
    const step = (height - 16) / CLUSTER_CORES;
    return {
      x: x + 2,
      y: y + 14 + x280 % CLUSTER_CORES * step,
      width: width - 4,
      height: step - 2,
    };
  }

  /** @param {import("./card_floor.js").FloorPlan} plan @param {number} cluster @param {number} frame */
  draw(plan, cluster, frame) {
    const box = plan.x280(cluster), states = this.statesIn(frame);
    const name = box.width > 40 ? `X280 ${cluster}` : box.width > 26 ? "X280" : `X${cluster}`;
    return svg(
      "g",
      {},
      rect(box, "km-region", 5),
      label(box.x + box.width / 2, box.y + 11, name, "km-tiny km-middle"),
      ...upTo(CLUSTER_CORES).map((index) => {
        const x280 = cluster * CLUSTER_CORES + index, part = Threads.boxOf(plan, x280);
        const status = ["idle", "working", "waiting"][states[x280]];
        const height = status === "working" ? part.height : part.height / 3;
        return svg(
          "g",
          { "data-x280": `${cluster}.${index}`, "data-status": status },
          svg("title", {}, `${x280Name(x280)}: ${status}`),
          rect(part, "km-part", 2),
          status !== "idle" &&
            rect({ ...part, y: part.y + part.height - height, height }, `km-${status}`, 2),
        );
      }),
    );
  }
}
