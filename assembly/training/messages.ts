// Agents learn what to say from their listeners' gradient, as in Foerster and others' DIAL. A listener and its speaker are
// seldom in one minibatch, so what a listener's loss asks of the words that it heard waits with the speaker's sample,
// until that next goes through the network.
import { NetworkScratch, Trainer } from "../generated/layout";
import { outputsOf } from "../networks/layers";
import { firstMember, memberAt } from "../networks/set";

/** For a new sample, before the rows' waiting samples are replaced: those in which its friends spoke. */
export function noteSpeakers(trainer: Trainer, sample: i32, row: i32): void {
  const messages = trainer.messages;
  const places = messages.places;
  messages.speakers.resize((sample + 1) * places);
  messages.heard.resize((sample + 1) * places * messages.words);
  messages.said.resize((sample + 1) * messages.words);
  for (let place = 0; place < places; place++) {
    const speaker = trainer.agents.speakers.at[row * places + place];
    messages.speakers.at[sample * places + place] = speaker < 0 ? -1 : trainer.agents.sample[speaker];
  }
  for (let word = 0; word < messages.words; word++) messages.said.at[sample * messages.words + word] = 0;
}

/** Sets the deltas of a row's words. A word is cut to its range, so none is pushed further beyond that. */
export function differentiateSpeech(trainer: Trainer, tile: NetworkScratch, row: i32, sample: i32): void {
  const messages = trainer.messages;
  for (let word = 0; word < messages.words; word++) {
    const at = outputsOf(trainer.network, row) + messages.saidAt + word;
    const delta = messages.said.at[sample * messages.words + word];
    tile.deltas[at] = abs<f32>(tile.activations[at]) > 1 && delta * tile.activations[at] < 0 ? 0 : delta;
    messages.said.at[sample * messages.words + word] = 0;
  }
}

/** After the backward pass. The words are the last of a friend's features. */
export function keepHeardDeltas(trainer: Trainer, tile: NetworkScratch, row: i32, sample: i32): void {
  const messages = trainer.messages;
  const layers = trainer.network.layers;
  const layer = messages.layer;
  const first = firstMember(tile, layer, row);
  const present = firstMember(tile, layer, row + 1) - first;
  const wordsAt = layers.width[layer] + layers.inputs[layer] - messages.words;
  for (let place = 0, to = sample * messages.places * messages.words; place < messages.places; place++) {
    const from = memberAt(trainer.network, layer, first + place) + wordsAt;
    for (let word = 0; word < messages.words; word++)
      messages.heard.at[to++] = place < present ? tile.deltas[from + word] : 0;
  }
}

/** From the minibatch's listeners to their speakers, on one thread, so that the sums have one order. */
export function passHeardDeltas(trainer: Trainer): void {
  const messages = trainer.messages;
  const words = messages.words;
  for (let index = trainer.first; index < trainer.end; index++) {
    const first = trainer.order.at[index] * messages.places;
    for (let place = first; place < first + messages.places; place++) {
      const speaker = messages.speakers.at[place];
      for (let word = 0; speaker >= 0 && word < words; word++)
        messages.said.at[speaker * words + word] += messages.heard.at[place * words + word];
    }
  }
}
