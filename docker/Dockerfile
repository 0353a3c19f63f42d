FROM python:3.12-slim AS build
RUN python -m venv /opt/venv
COPY . /src
RUN /opt/venv/bin/pip install --no-cache-dir /src

FROM python:3.12-slim
RUN useradd --uid 10001 --home-dir /data --create-home fludetector
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH FLUDETECTOR_HOME=/data NUMBA_CACHE_DIR=/data/numba PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["gunicorn", "--config", "python:fludetector.gunicorn", "--bind", "0.0.0.0:8000"]
