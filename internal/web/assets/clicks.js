// A double click can draw a new page between its halves. The second half then lands on whatever has
// come under the pointer, such as "Next lesson", so it is dropped unless it hits the same control.

const doubleTap = { ms: 350, pixels: 12 };

let firstClick;

// A touch screen may not count taps, so a tap that is near the last in time and place is a second one too.
function isSecondClick({ detail, timeStamp, screenX, screenY }) {
  const distance = Math.hypot(screenX - firstClick.screenX, screenY - firstClick.screenY);
  return detail > 1 || (timeStamp - firstClick.timeStamp < doubleTap.ms && distance < doubleTap.pixels);
}

addEventListener("click", (event) => {
  if (event.detail === 0) return; // it comes from a key
  const control = event.target.closest("a, button");
  if (firstClick && isSecondClick(event) && control !== firstClick.control) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    firstClick = { control, timeStamp: event.timeStamp, screenX: event.screenX, screenY: event.screenY };
  }
}, { capture: true });
