// Above the editor: where its text comes from, and what it is compiled for.

import { EXAMPLES, type Example, exampleWith } from "../examples";
import { FileButton } from "../file-button";
import { Copyable } from "../share/copy";
import { Menu } from "../share/menu";
import { FIRST_COMBINE, newRequest, type Session } from "../stage/session";
import { TargetChoice, TRIPLES, targetOf } from "../targets";
import type { SandboxContent } from "../work/content";
import type { Keeper } from "../work/keeper";
import { pieceWithId } from "../work/store";
import { openFile, settingsToCarry } from "./files";

/** The rest are under "My work". */
const MOST_PIECES = 6;

interface Props {
  session: Session;
  keeper: Keeper<SandboxContent>;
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
  const { source } = session.request.value;
  const pieceId = keeper.pieceId.value;
  const isListed = keeper.list.value.some(({ id }) => id === pieceId);
  const own = keeper.list.value
    .filter(({ id, deletedAt }) => deletedAt === null || id === pieceId)
    .filter(({ id }, index) => index < MOST_PIECES || id === pieceId);
  const shown = isListed ? pieceId : exampleWith(source)?.title;
  const unlistedLabel = pieceId ? (pieceWithId(pieceId)?.name ?? "Untitled") : "From a link";
  const open = (choice: string) => {
    const example = EXAMPLES.find(({ title }) => title === choice);
    if (!example) return keeper.open(choice);
    // An example starts from the compiler's defaults. The learner's rules come along, so that they can be tried on it.
    const { target, rules } = settingsToCarry(session, keeper);
    const request = { ...newRequest(example.source), target, rules, ...example.story?.settings };
    keeper.start({ request }, { ...FIRST_COMBINE, ...example.story?.at });
  };
  const group = (label: string, examples: Example[]) => (
    <optgroup label={label}>
      {examples.map(({ title }) => (
        <option key={title}>{title}</option>
      ))}
    </optgroup>
  );
  return (
    <select aria-label="Example" value={shown ?? ""} onChange={(event) => open(event.currentTarget.value)}>
      {!shown && <option value="">{unlistedLabel}</option>}
      {own.length > 0 && (
        <optgroup label="My work">
          {own.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </optgroup>
      )}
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
