import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

export interface Panel {
  id: string;
  title: string;
  /** Its place on a wide screen. On a narrow one, all panels share one place. */
  area: "left" | "upper" | "lower";
  content: ComponentChildren;
}

/** Panels that share a place, as tabs. The hidden ones stay alive, so the editor keeps its undo history. */
export function PanelGroup({ area, panels }: { area: string; panels: Panel[] }) {
  const [chosen, choose] = useState<string>();
  const prefix = useId();
  const shown = panels.find((panel) => panel.id === chosen) ?? panels[0];
  if (!shown) return null;
  const hasTabs = panels.length > 1;
  return (
    <div class={`panel-group ${area}`}>
      {hasTabs ? (
        <div class="tabs" role="tablist">
          {panels.map((panel) => (
            <button
              key={panel.id}
              type="button"
              role="tab"
              aria-selected={panel === shown}
              aria-controls={prefix + panel.id}
              onClick={() => choose(panel.id)}
            >
              {panel.title}
            </button>
          ))}
        </div>
      ) : (
        <h2 class="tabs">{shown.title}</h2>
      )}
      {panels.map((panel) => (
        <div
          key={panel.id}
          id={prefix + panel.id}
          class="panel"
          role={hasTabs ? "tabpanel" : undefined}
          hidden={panel !== shown}
        >
          {panel.content}
        </div>
      ))}
    </div>
  );
}
