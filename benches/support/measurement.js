// Timing, quantiles, and the resource usage of a process as Linux's /proc reports it.
import fs from "node:fs";

export const KIB_PER_MIB = 1024;

/** Returns the element at `fraction` (0 to 1) of the sorted `values`, without interpolation. */
export function getQuantile(values, fraction) {
  const sortedValues = values.toSorted((left, right) => left - right);
  return sortedValues[Math.floor((values.length - 1) * fraction)];
}

export function getMedian(values) {
  return getQuantile(values, 0.5);
}

/** Runs `operation` `runCount` times in sequence, and returns the median duration. */
export async function measureMedianMs(operation, runCount = 1) {
  const durations = [];
  while (durations.length < runCount) {
    const startTime = performance.now();
    await operation();
    durations.push(performance.now() - startTime);
  }
  return getMedian(durations);
}

/** Returns the user and kernel CPU time of all threads of the process `pid`. */
export function readCpuMicroseconds(pid) {
  let nanoseconds = 0;
  for (const threadId of fs.readdirSync(`/proc/${pid}/task`)) {
    const schedstat = fs.readFileSync(
      `/proc/${pid}/task/${threadId}/schedstat`,
      "utf8",
    );
    nanoseconds += Number.parseInt(schedstat);
  }
  return nanoseconds / 1000;
}

/** Returns the current, peak and anonymous resident memory of the process `pid`. */
export function readMemoryUsage(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const parseField = (name) => Number.parseInt(status.split(`${name}:`)[1]);
  return {
    residentKib: parseField("VmRSS"),
    peakKib: parseField("VmHWM"),
    anonymousKib: parseField("RssAnon"),
  };
}
