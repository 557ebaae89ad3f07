"""Running flows by blocking or by awaiting. Nothing else differs between the two clients."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextlib import AsyncExitStack, ExitStack
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx

from thirtysix.client.steps import Emit, Flow, Pause, Send, Stream

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Blocking:
    _http: httpx.Client
    _owns_http: bool
    _new_http = httpx.Client

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, flow: Stream[_T]) -> Generator[_T]:
        answer: object = None
        chunks: Iterator[bytes] = iter(())
        with ExitStack() as opened:
            while step := _advance(flow, answer):
                answer = None
                if isinstance(step, Emit):
                    yield step.item
                    continue
                try:
                    if isinstance(step, Send):
                        opened.close()
                        answer = response = self._http.send(step.request(self._http), stream=True)
                        opened.callback(response.close)
                        if step.stream and response.is_success:
                            chunks = response.iter_bytes()
                        else:
                            response.read()
                    elif isinstance(step, Pause):
                        time.sleep(step.seconds)
                    else:
                        answer = next(chunks, None)
                except httpx.RequestError as error:
                    answer = error

    @staticmethod
    def _method(start: Callable[..., Flow[_T]]) -> Callable[..., _T]:
        def method(self: Blocking, /, *args: object, **named: object) -> _T:
            [result] = self._run(_emitting(start(self, *args, **named)))
            return result

        return method


class Awaiting:
    _http: httpx.AsyncClient
    _owns_http: bool
    _new_http = httpx.AsyncClient

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, flow: Stream[_T]) -> AsyncGenerator[_T]:
        answer: object = None
        chunks: AsyncIterator[bytes]
        async with AsyncExitStack() as opened:
            while step := _advance(flow, answer):
                answer = None
                if isinstance(step, Emit):
                    yield step.item
                    continue
                try:
                    if isinstance(step, Send):
                        await opened.aclose()
                        request = step.request(self._http)
                        answer = response = await self._http.send(request, stream=True)
                        opened.push_async_callback(response.aclose)
                        if step.stream and response.is_success:
                            chunks = response.aiter_bytes()
                        else:
                            await response.aread()
                    elif isinstance(step, Pause):
                        await asyncio.sleep(step.seconds)
                    else:
                        answer = await anext(chunks, None)
                except httpx.RequestError as error:
                    answer = error

    @staticmethod
    def _method(start: Callable[..., Flow[_T]]) -> Callable[..., Coroutine[Any, Any, _T]]:
        async def method(self: Awaiting, /, *args: object, **named: object) -> _T:
            [result] = [item async for item in self._run(_emitting(start(self, *args, **named)))]
            return result

        return method


def _advance(flow: Generator[_T, Any, None], answer: object) -> _T | None:
    try:
        return flow.send(answer)
    except StopIteration:
        return None


def _emitting(flow: Flow[_T]) -> Stream[_T]:
    yield Emit((yield from flow))


class operation(Generic[_P, _T]):
    """Makes a flow a plain method of Client, and a coroutine method of AsyncClient."""

    def __init__(self, start: Callable[Concatenate[Any, _P], Flow[_T]]) -> None:
        self._start = start

    @overload
    def __get__(self, client: Blocking | None, owner: type[Blocking]) -> Callable[_P, _T]: ...
    @overload
    def __get__(
        self, client: Awaiting | None, owner: type[Awaiting]
    ) -> Callable[_P, Coroutine[Any, Any, _T]]: ...
    def __get__(self, client: object, owner: type) -> object:
        runner = Awaiting if issubclass(owner, Awaiting) else Blocking
        return _bound(runner._method(self._start), self._start, client)


class streaming(Generic[_P, _T]):
    """Makes a flow that emits a generator method of Client, and an async one of AsyncClient."""

    def __init__(self, start: Callable[Concatenate[Any, _P], Stream[_T]]) -> None:
        self._start = start

    @overload
    def __get__(
        self, client: Blocking | None, owner: type[Blocking]
    ) -> Callable[_P, Generator[_T]]: ...
    @overload
    def __get__(
        self, client: Awaiting | None, owner: type[Awaiting]
    ) -> Callable[_P, AsyncGenerator[_T]]: ...
    def __get__(self, client: object, owner: type) -> object:
        def method(client: Blocking | Awaiting, /, *args: Any, **named: Any) -> object:
            return client._run(self._start(client, *args, **named))

        return _bound(method, self._start, client)


def _bound(method: Callable[..., object], like: Callable[..., object], client: object) -> object:
    method = wraps(like)(method)
    return method if client is None else MethodType(method, client)
