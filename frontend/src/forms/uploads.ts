// Turning the files that a visitor chooses or drops into documents for the API.
import type { Document } from "../types";

/** A file, with its path inside any folder that it came in. */
export type Found = { name: string; file: File };

export const sizeOf = (documents: Document[]) =>
  documents.reduce((sum, upload) => sum + upload.base64!.length * 0.75, 0);

export const encode = ({ name, file }: Found) =>
  new Promise<Document>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, base64: `${reader.result}`.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${name} cannot be read.`));
    reader.readAsDataURL(file);
  });

/** Such as .git and .DS_Store, which nobody means to upload with a folder. */
const isHidden = (path: string) => path.includes("/.");

export function chosenIn(input: HTMLInputElement): Found[] {
  const found = [...(input.files ?? [])].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  input.value = "";
  return found.filter(({ name }) => !isHidden(name));
}

export async function droppedIn(transfer: DataTransfer): Promise<Found[]> {
  const dropped = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(dropped)).flat();
}

async function walk(entry: FileSystemEntry): Promise<Found[]> {
  const name = entry.fullPath.slice(1);
  if (isHidden(name)) return [];
  if (entry.isFile)
    return [{ name, file: await new Promise((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail)) }];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[] = [];
  while (true) {
    const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (!batch.length) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}
