"""Writes, into the working folder, the named recordings of one run of a Nav2 robot.

The robot crosses a room of 8 by 6 m at 1 m/s: from (1, 2) to (5, 2), which it gets at 1 s, then to (5, 4), which it
gets at 6 s. At 7 s a patch to the costmap covers that second goal.
"""

import math
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import lz4.frame
import numpy as np
from rosbags import interfaces, rosbag1
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.rosbag2.storage_mcap import McapWriter
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore
from ruamel.yaml import YAML

SECOND = 10**9
START = 100 * SECOND
WALL_CLOCK = 1_800_000_000 * SECOND
LATCHED = {"/map", "/tf_static", "/amcl_pose", "/global_costmap/costmap"}
FOREVER = interfaces.QosTime(0, 0)
VOLATILE = interfaces.Qos(
    interfaces.QosHistory.KEEP_LAST,
    1,
    interfaces.QosReliability.RELIABLE,
    interfaces.QosDurability.VOLATILE,
    FOREVER,
    FOREVER,
    interfaces.QosLiveliness.AUTOMATIC,
    FOREVER,
    False,
)
TRANSIENT_LOCAL = VOLATILE._replace(durability=interfaces.QosDurability.TRANSIENT_LOCAL)
EXTRA_TYPES = {
    "map_msgs/msg/OccupancyGridUpdate": "std_msgs/Header header\nint32 x\nint32 y\nuint32 width\nuint32 height\nint8[] data",
    "tf2_msgs/msg/TFMessage": "geometry_msgs/TransformStamped[] transforms",
}

Point = tuple[float, float]


@dataclass(frozen=True)
class Message:
    topic: str
    time: int
    type: str
    fields: object


class Robot:
    """Makes the run's messages with the types of ROS 1 or ROS 2."""

    def __init__(self, version: Stores) -> None:
        self.ros1 = version == Stores.ROS1_NOETIC
        self.store: Typestore = get_typestore(version)
        for name, text in EXTRA_TYPES.items():
            self.store.register(get_types_from_msg(text, name))
        self.now = START

    def new(self, name: str, *fields: object) -> object:
        make: Callable[..., object] = self.store.types[name.replace("/", "/msg/")]
        return make(*fields)

    def message(self, topic: str, name: str, *fields: object) -> Message:
        return Message(topic, self.now, name.replace("/", "/msg/"), self.new(name, *fields))

    def time(self) -> object:
        return self.new("builtin_interfaces/Time", *divmod(self.now, SECOND))

    def header(self, frame: str) -> object:
        return self.new("std_msgs/Header", *([0] if self.ros1 else []), self.time(), frame)

    def rotation(self, yaw: float) -> object:
        return self.new("geometry_msgs/Quaternion", 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))

    def pose(self, at: Point) -> object:
        return self.new("geometry_msgs/Pose", self.new("geometry_msgs/Point", *at, 0.0), self.rotation(0.25))

    def transform(self, parent: str, child: str, at: Point, yaw: float) -> object:
        motion = self.new("geometry_msgs/Transform", self.new("geometry_msgs/Vector3", *at, 0.0), self.rotation(yaw))
        return self.new("geometry_msgs/TransformStamped", self.header(parent), child, motion)

    def grid(self, topic: str) -> Message:
        cells = np.full((60, 80), 100, dtype=np.int8)
        cells[1:-1, 1:-1] = 0
        cells[-1, -1] = -1
        info = self.new(
            "nav_msgs/MapMetaData",
            self.time(),
            0.1,
            80,
            60,
            self.new("geometry_msgs/Pose", self.new("geometry_msgs/Point", 0.0, 0.0, 0.0), self.rotation(0)),
        )
        return self.message(topic, "nav_msgs/OccupancyGrid", self.header("map"), info, cells.ravel())

    def path(self, topic: str, start: Point, end: Point) -> Message:
        points = np.linspace(start, end, 20)
        poses = [self.new("geometry_msgs/PoseStamped", self.header("map"), self.pose((x, y))) for x, y in points]
        return self.message(topic, "nav_msgs/Path", self.header("map"), poses)

    def run(self) -> Iterator[Message]:
        noise = np.random.default_rng(1)
        for step in range(76):
            self.now = START + step * SECOND // 10
            at = (1 + min(max(step - 10, 0), 40) / 10, 2 + max(step - 60, 0) / 10)
            yield self.message("/clock", "rosgraph_msgs/Clock", self.time())
            if step == 0:
                yield from self.opening()
            yield from self.motion(at)
            yield from self.navigation(step, at)
            if step % 2 == 0:
                pixels = noise.integers(256, size=200 * 300, dtype=np.uint8)
                yield self.message("/image", "sensor_msgs/Image", self.header("eye"), 200, 300, "mono8", 0, 300, pixels)

    def opening(self) -> Iterator[Message]:
        yield self.grid("/map")
        yield self.grid("/global_costmap/costmap")
        yield self.message("/tf_static", "tf2_msgs/TFMessage", [self.transform("base_link", "laser", (0.1, 0.0), 0)])
        yield self.message("/note", "std_msgs/String", "café")
        yield self.message("/nothing", "std_msgs/Empty")
        values = [self.new("diagnostic_msgs/KeyValue", "a", ""), self.new("diagnostic_msgs/KeyValue", "bc", "def")]
        yield self.message("/health", "diagnostic_msgs/DiagnosticStatus", 1, "name", "text", "id", values)

    def motion(self, at: Point) -> Iterator[Message]:
        links = [self.transform("map", "odom", (0.0, 0.0), 0), self.transform("odom", "base_link", at, 0.25)]
        yield self.message("/tf", "tf2_msgs/TFMessage", links)
        covariance = np.arange(36.0)
        pose = self.new("geometry_msgs/PoseWithCovariance", self.pose(at), covariance)
        yield self.message("/amcl_pose", "geometry_msgs/PoseWithCovarianceStamped", self.header("map"), pose)
        speeds = (self.new("geometry_msgs/Vector3", 1.0, 2.0, z) for z in (3.0, 4.0))
        twist = self.new("geometry_msgs/TwistWithCovariance", self.new("geometry_msgs/Twist", *speeds), covariance)
        yield self.message("/odom", "nav_msgs/Odometry", self.header("odom"), "base_link", pose, twist)
        ranges, intensities = np.full(9, 0.9, dtype=np.float32), np.zeros(0, dtype=np.float32)
        limits = (-0.4, 0.4, 0.1, 0.0, 0.125, 0.05, 10.0)
        yield self.message("/scan", "sensor_msgs/LaserScan", self.header("laser"), *limits, ranges, intensities)

    def navigation(self, step: int, at: Point) -> Iterator[Message]:
        goal = (5.0, 2.0) if step < 60 else (5.0, 4.0)
        if step in (10, 60):
            yield self.message("/goal_pose", "geometry_msgs/PoseStamped", self.header("map"), self.pose(goal))
        if step in (10, 20, 30, 60):
            yield self.path("/plan", at, goal)
            yield self.path("/local_plan", at, (goal[0] + 1, goal[1] + 1))
        if step == 70:
            area = (45, 36, 10, 9, np.full(90, 100, dtype=np.int8))
            yield self.message(
                "/global_costmap/costmap_updates", "map_msgs/OccupancyGridUpdate", self.header("map"), *area
            )


@dataclass(frozen=True)
class Options:
    storage: StoragePlugin = StoragePlugin.MCAP
    compression: CompressionMode = CompressionMode.NONE
    version: Literal[8, 9] = 9
    lz4: bool = False
    little_endian: bool = True
    encoding: str = "cdr"


ROBOT = Robot(Stores.ROS2_JAZZY)
RUN = list(ROBOT.run())
MCAP = Options()
SQLITE3 = Options(StoragePlugin.SQLITE3, version=8)


def new_writer(path: Path, options: Options) -> Writer:
    writer = Writer(path, version=options.version, storage_plugin=options.storage)
    writer.set_compression(options.compression, CompressionFormat.ZSTD)
    return writer


def fill(
    writer: Writer, options: Options, messages: list[Message], after_each: Callable[[], None] = lambda: None
) -> None:
    connections: dict[str, interfaces.Connection] = {}
    for m in messages:
        if m.topic not in connections:
            connections[m.topic] = writer.add_connection(
                m.topic,
                m.type,
                typestore=ROBOT.store,
                serialization_format=options.encoding,
                offered_qos_profiles=[TRANSIENT_LOCAL if m.topic in LATCHED else VOLATILE],
            )
        data = ROBOT.store.serialize_cdr(m.fields, m.type, little_endian=options.little_endian)
        writer.write(connections[m.topic], m.time, data)
        after_each()


def record(options: Options, messages: list[Message], path: Path) -> None:
    with new_writer(path, options) as writer:
        if options.lz4:
            assert isinstance(writer.storage, McapWriter)
            writer.storage.compression, writer.storage.compressor = "lz4", lz4.frame.compress
        fill(writer, options, messages)


def record_split(options: Options, path: Path) -> None:
    """Writes parts of 0.6 s, and opens each but the first with a copy of the maps."""
    path.mkdir()
    yaml, length = YAML(typ="safe"), 6 * SECOND // 10
    documents = []
    for number, start in enumerate(range(START, RUN[-1].time + 1, length)):
        copies = [replace(m, time=start) for m in RUN if m.type.endswith("Grid") and m.time < start]
        part = path / f"{path.name}_{number}"
        record(options, copies + [m for m in RUN if start <= m.time < start + length], part)
        documents.append(yaml.load(part / "metadata.yaml"))
        shutil.move(next(part.glob(f"{part.name}.*")), path)
        shutil.rmtree(part)
    whole, *later = (document["rosbag2_bagfile_information"] for document in documents)
    for information in later:
        whole["relative_file_paths"] += information["relative_file_paths"]
    yaml.dump(documents[0], path / "metadata.yaml")


def record_killed(path: Path) -> None:
    """Leaves what a recorder with the resilient preset does if it is killed: the latest messages are only in the log."""
    live = Path("live")
    with new_writer(live, SQLITE3) as writer:
        assert isinstance(writer.storage, Sqlite3Writer)
        writer.storage.conn.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;")
        fill(writer, SQLITE3, RUN, writer.storage.conn.commit)
        shutil.copytree(live, path)
    shutil.rmtree(live)


def record_ros1(path: Path) -> None:
    robot = Robot(Stores.ROS1_NOETIC)
    connections: dict[str, interfaces.Connection] = {}
    with rosbag1.Writer(path) as writer:
        for m in robot.run():
            if m.topic not in connections:
                latching = int(m.topic in LATCHED)
                connections[m.topic] = writer.add_connection(m.topic, m.type, typestore=robot.store, latching=latching)
            writer.write(connections[m.topic], m.time, robot.store.serialize_ros1(m.fields, m.type))


def without(*topics: str) -> list[Message]:
    return [m for m in RUN if m.topic not in topics]


def at_half_speed(messages: list[Message]) -> list[Message]:
    """Stamps a slow simulation's messages by the wall clock."""
    return [replace(m, time=WALL_CLOCK + 2 * m.time + i) for i, m in enumerate(messages)]


RECORDINGS: dict[str, Callable[[Path], None]] = {
    "ros1.bag": record_ros1,
    "mcap": partial(record, MCAP, RUN),
    "mcap_lz4": partial(record, replace(MCAP, lz4=True), RUN),
    "mcap_zstd": partial(record, replace(MCAP, compression=CompressionMode.STORAGE), RUN),
    "mcap_file_zstd": partial(record, replace(MCAP, compression=CompressionMode.FILE), RUN),
    "mcap_message_zstd": partial(record, replace(MCAP, compression=CompressionMode.MESSAGE), RUN),
    "mcap_split": partial(record_split, replace(MCAP, compression=CompressionMode.FILE)),
    "mcap_big_endian": partial(record, replace(MCAP, little_endian=False), RUN),
    "sqlite3": partial(record, SQLITE3, RUN),
    "sqlite3_file_zstd": partial(record, replace(SQLITE3, compression=CompressionMode.FILE), RUN),
    "sqlite3_message_zstd": partial(record, replace(SQLITE3, compression=CompressionMode.MESSAGE), RUN),
    "sqlite3_split": partial(record_split, SQLITE3),
    "sqlite3_killed": record_killed,
    "json": partial(record, replace(MCAP, encoding="json"), RUN),
    "no_goals": partial(record, MCAP, without("/goal_pose")),
    "no_map": partial(record, MCAP, without("/map")),
    "no_tf": partial(record, MCAP, without("/tf")),
    "wall_clock": partial(record, MCAP, at_half_speed(RUN)),
    "reset": partial(record, MCAP, at_half_speed(RUN + [replace(m, time=m.time + 8 * SECOND) for m in RUN])),
}

for recording in sys.argv[1:]:
    RECORDINGS[recording](Path(recording))
