import { textOf } from "../work/attachments.js";
import { stemOf } from "../work/choice.js";
import { Shelf } from "../work/shelf.js";

/** Code lies here as text. Nothing runs it but the Swap in button. */
export const policyShelf = new Shelf<{ text: string }>("policies");

export const isPolicyFile = ({ name }: File) => /\.m?[jt]s$/i.test(name);

export async function openPolicyFile(file: File): Promise<void> {
  await policyShelf.receive(stemOf(file.name), { text: await textOf(file) });
}
