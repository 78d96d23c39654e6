import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./engine";

/** The engine's answer to a question, which is asked again whenever `key` changes. Until then, the last answer. */
export function useAnswer<T>(key: string, ask: () => Promise<T>): { value?: T; error?: string } {
  const [answer, setAnswer] = useState<{ value?: T; error?: string }>({});
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer({ value }),
      (error) => isWanted && setAnswer({ error: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);
  return answer;
}
