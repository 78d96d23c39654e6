/**
 * A file's bytes as text: UTF-8, or UTF-16 if a byte-order mark says so, which `Blob.text` would not heed. This is the
 * same standard algorithm as the engine's `decode`, whose library would add its tables of encodings to the download.
 */
export function fileText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
