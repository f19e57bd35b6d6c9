"""Makes any look-up of, or connection to, another machine fail."""

import ipaddress
import sys


class LeftLoopback(BaseException):
    """Not an Exception, so that no retry loop swallows it."""


def forbid_other_hosts():
    sys.addaudithook(_audit)


def _audit(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    try:
        allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        raise LeftLoopback(host)
