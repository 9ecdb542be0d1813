import type { Reply } from "../../net/reply.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { QueuedRequest, Step } from "../../store/frontier.ts";

/** A request whose time has come. Until it calls one of these, the host's next request may have to wait. */
export interface Turn {
  request: QueuedRequest;
  /** Of the request's host. */
  throttle: Throttle;
  /** The request has gone out. */
  onSent(): void;
  /** Its reply came from the HTTP cache instead. */
  onCached(): void;
}

/** What became of a turn's own request, apart from robots.txt and whatever the page leads to. */
export interface Contact {
  wasSent: boolean;
  /** Absent if none came, or if it came from the HTTP cache. */
  reply?: Reply;
}

export interface VisitEnd {
  /** What the frontier is to record. */
  step: Step;
  contact: Contact;
}
