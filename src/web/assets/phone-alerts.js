// Alerts a player who must act, through the tab's title, sound and vibration.
//
// Attributes:
//   data-call  On the player's panel: what the player must do now, such as "Your turn".
import { delegateEvent, observePage } from "./dom.js";

const OWN_TURN_CHIME_HZ = [523, 659, 784];
const DEFAULT_CHIME_HZ = [523];
const TEST_CHIME_HZ = [660];
/** The vibration and the pause for each note. */
const VIBRATION_PATTERN_MS = [160, 80];
const NOTE_GAIN = 0.25;
const NOTE_SECONDS = { interval: 0.16, hold: 0.05, decay: 0.08, length: 0.5 };

const baseTitle = document.title;
/** @type {AudioContext | undefined} */
let audioContext;
let previousAlert = getAlertText();

/** @returns {string | undefined} */
function getAlertText() {
  return document.getElementById("player-panel")?.dataset.call;
}

function updateAlert() {
  const text = getAlertText();
  document.title = text ? `${text} · ${baseTitle}` : baseTitle;
  if (text && text !== previousAlert && localStorage.getItem("sound")) {
    const isOwnTurn = document.querySelector(".turn-alert-active");
    playChime(isOwnTurn ? OWN_TURN_CHIME_HZ : DEFAULT_CHIME_HZ);
  }
  previousAlert = text;
}

/** @param {number[]} frequencies The notes to play in sequence, in hertz. */
function playChime(frequencies) {
  navigator.vibrate?.(frequencies.flatMap(() => VIBRATION_PATTERN_MS));
  if (!audioContext) {
    return;
  }
  const { interval, hold, decay, length } = NOTE_SECONDS;
  for (const [index, frequency] of frequencies.entries()) {
    const startTime = audioContext.currentTime + index * interval;
    const oscillator = new OscillatorNode(audioContext, { frequency });
    const envelope = new GainNode(audioContext, { gain: NOTE_GAIN });
    envelope.gain.setTargetAtTime(0, startTime + hold, decay);
    oscillator.connect(envelope).connect(audioContext.destination);
    oscillator.start(startTime);
    oscillator.stop(startTime + length);
  }
}

// Browsers start an audio context only in response to a user gesture.
delegateEvent("click", ".phone-screen", HTMLElement, () => {
  audioContext ??= new AudioContext();
  audioContext.resume();
});
delegateEvent("change", "[name=sound]", HTMLInputElement, (checkbox) => {
  if (checkbox.checked) {
    playChime(TEST_CHIME_HZ);
  }
});
observePage(updateAlert);
