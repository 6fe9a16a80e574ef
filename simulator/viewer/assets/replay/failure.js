// The notice above the replay of a failed dive, which says when and why the team failed.

import { byId, readData } from "reports/page.js";
import { formatClock } from "viewer/replay/recording.js";

/**
 * The team's failure, or null if it finished the dive.
 * @type {{minute: number, message: string} | null}
 */
export const failure = readData("failure");

/**
 * Shows the notice, if the team failed.
 * @param {(minute: number) => void} seek moves the replay to a minute
 */
export function mountFailure(seek) {
  if (!failure) {
    return;
  }
  const { minute, message } = failure;
  byId("failure-title").textContent =
    `This dive failed in minute ${minute} (${formatClock(minute)})`;
  byId("failure-message").textContent = message;
  byId("to-failure").addEventListener("click", () => seek(minute));
  byId("failure").hidden = false;
}
