"""What stands between the open internet and the admin."""

from collections.abc import Callable
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

# Django would store a whole upload before asking who sent it. Staff get an archive's 2 GB, and its form.
MAX_ANONYMOUS = 64 * 1024
MAX_STAFF = 2 * 1024**3 + MAX_ANONYMOUS
# A subscriber may use any address in a network of this size, so the whole of it counts as one.
IPV6_SUBSCRIBER_BITS = 64
PROBES = ("/healthz", "/metrics")


def answer_probes_by_any_name(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Monitoring reaches a published site by a container's name or address. These pages are public anyway."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SITE_URL and request.path in PROBES:
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def limit_request_size(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        size = int(length[:20]) if length.isdecimal() else 0
        if size > MAX_ANONYMOUS and (size > MAX_STAFF or not request.user.is_staff):
            return render(request, "413.html", {"signed_out": not request.user.is_staff}, status=413)
        return get_response(request)

    return middleware


def client_address(request: HttpRequest) -> str:
    """The last forwarded address is the one that our own proxy saw. A client can make up those before it."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_HTTPS else ""
    try:
        address = ip_address(forwarded.rpartition(",")[2].strip())
    except ValueError:
        address = ip_address(request.META.get("REMOTE_ADDR") or "127.0.0.1")
    if isinstance(address, IPv6Address):
        network = IPv6Network((int(address), IPV6_SUBSCRIBER_BITS), strict=False)
        return str(address.ipv4_mapped or network.network_address)
    return str(address)
