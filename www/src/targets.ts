import type { TargetName } from "./engine/types";

export const TARGETS: Record<TargetName, string> = { thumb1: "Thumb1", arm: "ARM", armeb: "ARM, big-endian" };

export const TRIPLES: Record<TargetName, string> = {
  thumb1: "thumbv6m-none-eabi",
  arm: "armv7a-none-eabi",
  armeb: "armebv7a-none-eabi",
};
