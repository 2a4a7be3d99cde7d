// Around textual-serve's terminal: where it connects, and what happens when that ends.

const CLOSED_WITH_A_REASON = 4000; // The page must not connect again by itself.
const CLOSED_FOR_GOOD = 4001; // Nor would it help her to: the link or its round has ended.
const MOST_MESSAGE_BYTES = 1 << 20; // The server would close the connection.
const RETRY_MILLISECONDS = 1000;
const startTerminal = window.onload;

function say(words, offersToOpen) {
  document.querySelector("#notice p").textContent = words;
  document.querySelector("#notice button").hidden = !offersToOpen;
}

async function reloadOnceTheServerAnswers() {
  const answer = await fetch(location.pathname).catch(() => null);
  if (answer && answer.status < 500) { // A proxy answers 502 for a server that is down.
    location.reload();
  } else {
    setTimeout(reloadOnceTheServerAnswers, RETRY_MILLISECONDS);
  }
}

// The terminal makes its own socket, and shows it to nobody.
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    let hasOpened = false;
    this.addEventListener("open", () => (hasOpened = true));
    this.addEventListener("close", ({ code, reason }) => {
      if (code === CLOSED_WITH_A_REASON || code === CLOSED_FOR_GOOD) {
        say(reason, code === CLOSED_WITH_A_REASON);
      } else if (hasOpened) {
        say("The connection was lost. All that you saw is saved. Connecting again…", false);
        setTimeout(reloadOnceTheServerAnswers, RETRY_MILLISECONDS);
      } else {
        say("The page could not connect. A proxy on the way must let WebSockets through.", true);
      }
    });
  }

  send(message) {
    if (new Blob([message]).size >= MOST_MESSAGE_BYTES) {
      alert("That was not pasted, as it is over 1 MB.");
    } else if (this.readyState === WebSocket.OPEN) {
      super.send(message);
    }
  }
};

// Reloading and pasting stay the browser's, which the terminal would otherwise take.
window.addEventListener(
  "keydown",
  (event) => {
    if (event.key === "F5" || (event.ctrlKey && ["r", "v"].includes(event.key))) {
      event.stopPropagation();
    }
  },
  true,
);

window.onload = async () => {
  const terminal = document.querySelector("#terminal");
  terminal.dataset.sessionWebsocketUrl =
    `${location.origin.replace(/^http/, "ws")}${location.pathname}/socket`;
  document.querySelector("#notice button").onclick = () => location.reload();
  await document.fonts.load('15px "Roboto Mono"').catch(() => null); // The cells are measured once.
  startTerminal();
  terminal.querySelector("textarea").focus();
};
