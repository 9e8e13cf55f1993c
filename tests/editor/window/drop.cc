#include "drop.h"

#include <X11/Xlib.h>

#include <algorithm>
#include <array>
#include <memory>

namespace rotofold {

bool DropOnWindow(const std::string& display_name, unsigned long target, const std::string& uris) {
  constexpr long kVersion = 5;
  const std::unique_ptr<Display, int (*)(Display*)> owner(XOpenDisplay(display_name.c_str()),
                                                          XCloseDisplay);
  Display* display = owner.get();
  if (!display) return false;
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const Window source =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto send = [&](const char* message, std::array<unsigned long, 4> data) {
    XEvent event = {
        .xclient = {
            .type = ClientMessage, .window = target, .message_type = atom(message), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(data, &event.xclient.data.l[1]);
    XSendEvent(display, target, False, NoEventMask, &event);
  };
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {kVersion << 24, atom("text/uri-list")});
  send("XdndPosition", {0, 300 << 16 | 300, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {0, CurrentTime});
  while (true) {
    XEvent event;
    XNextEvent(display, &event);
    if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) {
      return event.xclient.data.l[1] != 0;
    }
    if (event.type != SelectionRequest) continue;
    const XSelectionRequestEvent request = event.xselectionrequest;
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(uris.data()),
                    static_cast<int>(uris.size()));
    event.xselection = {.type = SelectionNotify,
                        .requestor = request.requestor,
                        .selection = request.selection,
                        .target = request.target,
                        .property = request.property,
                        .time = request.time};
    XSendEvent(display, request.requestor, False, NoEventMask, &event);
  }
}

}  // namespace rotofold
