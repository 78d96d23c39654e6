import type { ComponentChildren } from "preact";
import { useTitle } from "../masthead";
import { Quoted } from "../quoted";

export function Missing({ children }: { children: ComponentChildren }) {
  useTitle("Not found");
  return (
    <main class="placard">
      <h1>That cannot be opened</h1>
      <p>{typeof children === "string" ? <Quoted text={children} /> : children}</p>
      <a href="#/">Go to the lessons</a>
    </main>
  );
}
