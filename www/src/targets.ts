import type { TargetName } from "./engine/types";

export const TARGETS: Record<TargetName, string> = { thumb1: "Thumb1", arm: "ARM", armeb: "ARM, big-endian" };
