version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*os.File).Close
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    # The packages form layers, and each may import only those before it: costmap, costmap/mapfile,
    # planner, planner/navigator, planner/render, config, ros/msg, ros/tf and ros/bag, ros, ros/master,
    # ros/bridge, ros/replay, ros/node, cmd. Tests may import any of them.
    depguard:
      rules:
        costmap:
          files: ["${config-path}/costmap/**", "!$test"]
          deny:
            - {pkg: gridstar/planner, desc: &later "it belongs to a later layer"}
            - {pkg: gridstar/config, desc: *later}
            - {pkg: gridstar/ros, desc: *later}
        planner:
          files: ["${config-path}/planner/**", "!$test"]
          deny:
            - {pkg: gridstar/config, desc: *later}
            - {pkg: gridstar/ros, desc: *later}
        navigator:
          files: ["${config-path}/planner/navigator/**", "!$test"]
          deny:
            - {pkg: gridstar/planner/render, desc: *later}
            - {pkg: net, desc: &pure "replay shares this code, so it has no sockets or logging"}
            - {pkg: log, desc: *pure}
        config:
          files: ["${config-path}/config/**", "!$test"]
          deny:
            - {pkg: gridstar/ros, desc: *later}
        messages:
          files: ["${config-path}/ros/msg/**", "${config-path}/ros/tf/**", "${config-path}/ros/bag/**", "!$test"]
          deny:
            - {pkg: gridstar/ros$, desc: *later}
            - {pkg: gridstar/ros/master, desc: *later}
            - {pkg: gridstar/ros/bridge, desc: *later}
            - {pkg: gridstar/ros/replay, desc: *later}
            - {pkg: gridstar/ros/node, desc: *later}
        client:
          files: ["${config-path}/ros/*.go", "${config-path}/ros/internal/**", "${config-path}/ros/master/**", "!$test"]
          deny:
            - {pkg: gridstar/ros/bridge, desc: *later}
            - {pkg: gridstar/ros/replay, desc: *later}
            - {pkg: gridstar/ros/node, desc: *later}
        bridge:
          files: ["${config-path}/ros/bridge/**", "!$test"]
          deny:
            - {pkg: gridstar/ros$, desc: &joins "only ros/node joins the client to the bridge"}
            - {pkg: gridstar/ros/master, desc: *joins}
            - {pkg: gridstar/ros/replay, desc: *later}
            - {pkg: gridstar/ros/node, desc: *later}
        replay:
          files: ["${config-path}/ros/replay/**", "!$test"]
          deny:
            - {pkg: gridstar/ros$, desc: *joins}
            - {pkg: gridstar/ros/master, desc: *joins}
            - {pkg: gridstar/ros/node, desc: *later}
            - {pkg: net, desc: "a replay has no sockets"}

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [gridstar]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
