// Above the editor: where its text comes from, and what it is compiled for.

import type { Work } from "../engine/types";
import { EXAMPLES, type Example, exampleWith } from "../examples";
import { FileButton } from "../file-button";
import { Copyable } from "../share/copy";
import type { Keeper } from "../share/keeping";
import { Menu } from "../share/menu";
import { FIRST_COMBINE, newRequest, type Session } from "../stage/session";
import { TargetChoice, TRIPLES, targetOf } from "../targets";
import { openFile } from "./files";

interface Props {
  session: Session;
  keeper: Keeper;
}

export function SourceBar({ session, keeper }: Props) {
  return (
    <div class="bar source-bar">
      <Gallery session={session} keeper={keeper} />
      <TargetChoice session={session} />
      <OwnCode session={session} keeper={keeper} />
    </div>
  );
}

function Gallery({ session, keeper }: Props) {
  const { source, target, rules } = session.request.value;
  const shown = exampleWith(source);
  const earlier = keeper.earlier.value?.request.source === source ? undefined : keeper.earlier.value;
  // An example starts from the compiler's defaults. The learner's rules are their own text, so those come along.
  const workOf = ({ source, story }: Example): Work => ({
    request: { ...newRequest(source), target, rules, ...story?.settings },
    anchor: { ...FIRST_COMBINE, ...story?.at },
  });
  const open = (title: string) => {
    const example = EXAMPLES.find((example) => example.title === title);
    if (example) keeper.replace(workOf(example));
    else if (earlier)
      keeper.replace({ ...earlier, request: { ...earlier.request, rules: rules || earlier.request.rules } });
  };
  const group = (label: string, examples: Example[]) => (
    <optgroup label={label}>
      {examples.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </optgroup>
  );
  return (
    <select aria-label="Example" value={shown?.title ?? "own"} onChange={(event) => open(event.currentTarget.value)}>
      {!shown && <option value="own">Your own text</option>}
      {earlier && <option value="earlier">{shown ? "Your own text" : "Your earlier text"}</option>}
      {group(
        "First steps",
        EXAMPLES.filter(({ story }) => !story),
      )}
      {group(
        "Five stories from LLVM",
        EXAMPLES.filter(({ story }) => story),
      )}
    </select>
  );
}

function OwnCode({ session, keeper }: Props) {
  const triple = TRIPLES[targetOf(session)];
  return (
    <Menu label="Open">
      <p>
        <FileButton takes="file" onChoose={([file]) => openFile(session, keeper, file)}>
          Choose a file
        </FileButton>{" "}
        of LLVM IR or DAG text, or drop one on the page. It stays on your machine.
      </p>
      <p>To get IR for this target from your own C:</p>
      <Copyable label="Clang command" text={`clang --target=${triple} -O1 -S -emit-llvm file.c`} />
    </Menu>
  );
}
