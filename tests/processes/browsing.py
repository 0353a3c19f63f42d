from contextlib import contextmanager


@contextmanager
def faultless_page(context, address):
    """A new page, which must log no error and ask no other server for anything."""
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on(
        "request",
        lambda request: request.url.removeprefix("blob:").startswith(address) or problems.append(request.url),
    )
    yield page
    page.close()
    assert not problems
