"""What routes are handed."""

from typing import Annotated

from fastapi import Depends, Request

from tempgraph.servers.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
