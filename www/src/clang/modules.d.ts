declare module "virtual:clang" {
  /** The file that `www/plugins/clang.ts` packs. Its paths are relative to the page. The single file has none. */
  const file: { path: string; bytes: number; licences: string } | undefined;
  export default file;
}
