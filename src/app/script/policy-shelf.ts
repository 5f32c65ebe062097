import { Signal } from "../signal.js";
import { stemOf } from "../work/choice.js";
import { newId, Shelf } from "../work/shelf.js";

/** Code lies here as text. Nothing runs it but the Swap in button. */
export const policyShelf = new Shelf<{ text: string }>("policies");
/** The id of a policy that has come from a file. */
export const policyOpened = new Signal<string>();

export const isPolicyFile = ({ name }: File) => /\.m?[jt]s$/i.test(name);

export async function openPolicyFile(file: File): Promise<void> {
  const text = (await file.text()).replace(/\r\n?/g, "\n");
  const twin = (await policyShelf.list()).find((kept) => kept.text === text);
  const item = twin ?? { id: newId(), name: policyShelf.freeName(stemOf(file.name)), text, revision: 0 };
  await policyShelf.put({ ...item, revision: item.revision + 1, changedAt: Date.now() });
  policyOpened.emit(item.id);
}
